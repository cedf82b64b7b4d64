import pytest
from django.contrib.auth.models import Group

from agents.documents.library import store_text

DOCUMENTS = {
    "Revenue policy": "When monthly revenue falls below 300, the store manager writes a recovery plan within 5 days.",
    "Annual leave": "Every employee gets 15 days of annual leave. The line manager approves it.",
    "Churn": "A churn rate above 8% is reported to the board.",
    "销售额管理规定": "月销售额低于300元时，店长应在5天内提交整改方案并上报处理。",
    "年假": "员工每年有15天年假，由直属主管审批。",
}


@pytest.fixture
def library(shop):
    """Open to the groups `analysts` and `staff`. The second has no source."""
    groups = [Group.objects.get_or_create(name=name)[0] for name in ("analysts", "staff")]
    return {title: store_text(title, title, text, groups) for title, text in DOCUMENTS.items()}
