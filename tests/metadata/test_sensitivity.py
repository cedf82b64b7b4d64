import random

import pytest

from metadata.catalog import Column, Kind
from metadata.sensitivity import classify

TEXT, INTEGER = Kind.TEXT, Kind.INTEGER


@pytest.mark.parametrize(
    ("name", "kind", "values", "looks"),
    [
        ("HomePhone", TEXT, [], "phone"),
        ("phone_brand", TEXT, ["Acme"], ""),
        ("收货人手机号", TEXT, [], "phone"),
        ("手机销量", INTEGER, [12], ""),
        ("mobile", INTEGER, [13800138001], "phone"),
        ("mobile", INTEGER, [120, 340], ""),
        ("email_address", TEXT, [], "email"),
        ("has_email", TEXT, ["Y"], ""),
        ("password_hash", TEXT, [], "secret"),
        ("token", INTEGER, [512], ""),
        ("身份证号", TEXT, [], "identity"),
        ("c1", TEXT, ["a@example.com"], "email"),
        ("c1", TEXT, ["logo@2x.png"], ""),
        ("note", TEXT, ["请打13800138001联系"], "phone"),
        ("note", TEXT, ["SO-13800138001"], ""),
        ("c1", TEXT, ["11010519491231002X"], "identity"),
        ("c1", TEXT, ["4111111111111111"], "card"),
        ("c1", TEXT, ["4111111111111112"], ""),
        ("contact", INTEGER, [13800138001, 13800138002], "phone"),
        ("order_id", INTEGER, [13800138001, 13800138002], ""),
        ("total_amount", INTEGER, [13800138001, 15900139002], ""),
    ],
)
def test_what_a_column_looks_like(name, kind, values, looks):
    assert classify(Column(name, kind), values) == looks


@pytest.mark.parametrize("digits", range(9, 20))
def test_ids_and_epoch_times_are_ordinary(digits):
    chance = random.Random(digits)
    scattered = [chance.randrange(10 ** (digits - 1), 10**digits) for _ in range(200)]
    start = 17 * 10 ** (digits - 2)
    assert classify(Column("c1", INTEGER), scattered) == ""
    assert classify(Column("event_id", INTEGER), range(start + 1, start + 200)) == ""
