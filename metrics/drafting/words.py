"""What the names of tables and columns suggest. Patterns match lower-case words with one space between them."""

import re
from enum import Enum

from metadata.language import language_of
from metrics.reading.vocabulary import vocabulary

_SHORT_FORMS = {
    "amt": "amount",
    "cnt": "count",
    "qty": "quantity",
    "desc": "description",
    "dept": "department",
    "dest": "destination",
    "addr": "address",
    "cust": "customer",
    "pct": "percent",
    "num": "number",
}
_LAYER = re.compile(r"^(?:ods|stg|raw|dim|dwd|dws|ads|fact|fct|tbl?|t|vw?) | (?:d[if]|zip|1 [dm]|info|dim|fact)$")
_TABLE_WORD = re.compile("(?<=..)(?:维度|维|事实|信息|拉链)?表$")


def _any(english: str, chinese: str, before: str = "", after: str = "") -> re.Pattern[str]:
    return re.compile(rf"{before}(?:\b(?:{english})s?\b|{chinese}){after}", re.ASCII)


class Hint(Enum):
    # Tables
    RAW = _any("ods|stg|raw", "贴源", before="^")
    MODELLED = _any("dwd|dim|fct|fact", "事实", before="^")
    SCRATCH = _any("tmp|temp|bak|backup", "临时|备份")
    COPIES = _any("df|snapshot|snap", "快照|全量")
    SUMMARY = _any("dws|ads|agg|1 [dm]|daily|weekly|monthly|summary|stat", "汇总|[日周月]报|统计")
    MOVEMENTS = _any("movement|move|transaction|change|log|ledger|transfer|adjustment", "流水|变动|出入库|调拨")
    # Keys, and the columns that say which rows exist
    ID = _any("id|key|code|no|number|sk|uuid|sku", "编号|编码|代码|工号|学号|号", after="$")
    CODE = _any("code", "编码|代码", after="$")
    PARENT = _any("parent|manager|supervisor", "上级|父")
    VERSION = _any("(?:row |data )?(?:version|ver|revision|rev)(?: no| number)?", "版本号?", "^", "$")
    UPDATED = _any("updated?|modified|modify|changed|etl|load(?:ed)?|sync(?:ed)?", "更新|修改|同步")
    DELETED = _any(
        "(?:is )?(?:deleted?|del|removed)(?: flag| at| on| time)?", "(?:是否|已)?删除(?:标[记志识]|时间)?", "^", "$"
    )
    START = _any("start|begin|from|effective|eff", "开始|生效|起始")
    END = _any("end|to|until|expiry|expire|expiration", "结束|失效|截止")
    PARTITION = _any("dt|ds|pt|(?:snapshot|partition|as of) (?:date|day|dt)", "快照日期|分区日期", "^", "$")
    # Times
    TIME = _any("date|day|dt|ds|time|timestamp|ts|at|on|epoch|month|ym|period|created|updated", "日期|时间|月")
    MONTH = _any("month|ym", "月")
    CALENDAR = _any("year|quarter|month|week|period|date|day|dt", "年[度份]?|季度|月份?|周|期间|日期", after="$")
    SIDE_TIME = _any("due|required|expected|planned|closed?|last|end|expiry|expires?", "预计|到期|闭|结束|最[近后]")
    JOINED = _any("joined|join|registered|registration|signup|sign up|hired?", "注册|入职|入会|开业|上架")
    # Text
    NAME = _any("name", "名称|姓名|名字", after="$")
    TITLE = _any("title|description|label", "标题", after="$")
    PROSE = _any("note|remark|comment|memo|description|address|url|homepage|photo|image|path", "备注|描述|说明|地址")
    PRIVATE = _any("birth|birthday|dob|salary|wage|religion|ethnicity", "生日|出生|工资|薪|宗教|民族")
    STATUS = _any("status|state|test|cancell?ed|void", "状态|测试|作废", after="$")
    CURRENCY = _any("currency|ccy", "币种|货币")
    CONVERTED = _any("usd|eur|gbp|cny|rmb|jpy", "本位?币|人民币|美元")
    VAGUE = _any(
        "amount|quantity|total|count|value|fee|date|time|month|status|type|kind|level|name|title|reason",
        "金额|数量|合计|日期|时间|月份|状态|类型|等级|名称|原因",
        "^",
        "$",
    )
    # Numbers
    CLASS = _any(
        "status|state|type|kind|level|tier|grade|class|category|channel|method|reason|flag|is|has|gender|sex|priority"
        "|year|month|quarter|week",
        "状态|类型|类别|等级|级别|渠道|方式|原因|是否|标[记志]|性别|年份|年度|月份|季度",
    )
    # These outweigh a word for a figure: `sales_region` and `has_fee` are codes.
    SURELY_CLASS = _any(
        "^(?:is|has)|(?:status|type|kind|tier|class|category|channel|method|reason|flag|region|center|centre|group"
        "|rep|salesperson|sales person|(?:tax|fee|budget|target|sales) (?:year|quarter|month|week))$",
        "^是否|(?:状态|类型|类别|渠道|方式|原因|标[记志]|区域|中心|销售员|年份|年度|月份|季度)$",
    )
    RATE = _any(
        "rate|ratio|percent|percentage|share|margin|avg|average|mean|median|min|max|per|(?<!total )price|unit(?!s)"
        r"|index|rank|limit|threshold|cumulative|cum|running|ytd|mtd|qtd|td|\d+ d|lifetime"
        "|growth|yoy|mom|wow|reorder|safety|pack|(?:before|after)$",
        "率|比|均|(?<!总)价(?!税合计)|单位|每|最[大小高低]|累计|指数|排名|[上下]限|额度|折扣$|近 ?\\d+"
        "|增速|[增涨降]幅|安全库存|起订|预警|(?:变动|交易)[前后]",
    )
    SPAN = _any("second|sec|minute|hour|days|duration|age|score|rating", "秒|分钟|小时|天数|时长|年龄|评分|得分")
    BALANCE = _any(
        "balance|stock|inventory|inventories|on hand|backlog|outstanding|remaining|headcount|mrr|arr|aum"
        "|(?:total|net) asset|liabilities",
        "余额|库存|结存|存量|在职|剩余|[总净]资产|负债",
    )
    OPENING = _any("opening|beginning|starting", "[期月年]初")
    FLOW = _any(
        "inbound|outbound|inflow|outflow|received|issued|shipped|sold|sales|revenue|transaction|change|new|churned"
        "|^(?:in|out)(?! stock| transit)|(?:in|out)$",
        "[入出]库|销售|销量|收入|支出|发生|变动|新增|采购|消耗|领用|笔数",
    )
    # In a summary, a count of these says how many there were at the time.
    LASTING = _any(
        "subscriber|subscription|follower|fan|employee|staff|seat|store|shop|account|product|sku|licen[cs]e",
        "(?:粉丝|员工|门店|店铺|账户|商品|席位)总?数|(?:会员|用户|客户)总数",
        after="(?: count)?$",
    )
    PEOPLE = _any(
        "uv|dau|wau|mau|unique|distinct|active"
        "|(?<!new )(?:buyer|user|customer|visitor|member|payer)(?:s| count| number)",
        "人数|用户数|客户数|访客数|(?<!新增)(?<!注册)会员数|活跃|去重",
    )
    AMOUNT = _any(
        "amount|quantity|revenue|sales|gmv|profit|income|earning|spend|total|subtotal|count|sold|pv",
        "金额|数量|[售易业]额|总[额价]|合计|销量|收入|利润|毛利|实[收付]|件数|次数|笔数|单数|单量|支出",
    )
    CHARGE = _any(
        "cost|fee|tax|freight|commission|charge|expense|tip|cent|fen|budget|target", "成本|费|税|佣金|预算|目标"
    )
    MONEY = _any("payment|refund|purchase|deposit|withdrawal|donation|claim|loan|bill|receipt|discount", "款")
    QUANTITY = _any("quantity|units", "数量|件数")
    TARGET = _any("target|budget|quota|goal|forecast", "目标|预算|计划")

    def fits(self, text: str) -> bool:
        return bool(self.value.search(text))

    def removed_from(self, text: str) -> str:
        return self.value.sub("", text).strip()


def words_of(name: str) -> str:
    """`OrderAmt` and `order_amt` are both "order amount"."""
    words = re.findall(r"[A-Z]+(?![a-zß-ÿ])|[A-Z]?[a-zß-ÿ]+|\d+|[^\W\x00-\xff]+", name)
    return " ".join(_SHORT_FORMS.get(word.lower(), word.lower()) for word in words) or name


def subject_of(table: str) -> str:
    """What one row is: `dim_stores_df` holds a "store"."""
    words = words_of(table)
    return vocabulary().singular(_TABLE_WORD.sub("", _LAYER.sub("", words)) or words)


def plural(noun: str) -> str:
    if noun == "person":
        return "people"
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(?:ss|us|x|ch|sh)$", noun) else "" if noun.endswith("s") else "s")


def is_chinese(text: str) -> bool:
    return language_of(text) == "zh"


def qualified(noun: str, name: str) -> str:
    """ "customer" and "city" make "customer city". A word that both have is said once."""
    if is_chinese(name):
        return name if noun in name else noun + name
    said = set(map(vocabulary().singular, name.split()))
    return " ".join([*(word for word in noun.split() if vocabulary().singular(word) not in said), name])


def identifier(text: str, taken: set[str]) -> str:
    """A name that is not yet taken in any letter case, and that now is."""
    stem = re.sub(r"\W+", "_", text).strip("_")[:180] or "unnamed"
    name, count = stem, 1
    while name.casefold() in taken:
        count += 1
        name = f"{stem}_{count}"
    taken.add(name.casefold())
    return name
