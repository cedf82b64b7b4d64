"""A made-up shop on SQLite, small enough to add up by hand. The `shop` fixture adds it and publishes its bundle.

Net revenue, which leaves out the cancelled order 5 and the deleted order 9:

    month     华东   华南   no store   all    orders
    2025-03    100                    100    1
    2026-03     90    60              150    2
    2026-04    200    45     10       255    4
    2026-05     30    80              110    2
    all        420   185     10       615    9

In April 2026, by category: 茶叶 130, 茶具 80, 点心 45.
"""

import shutil
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

import pytest

from tests.recording import Recording
from tests.sources import run_script

TODAY = date(2026, 5, 13)

DATA = """
CREATE TABLE stores (id INTEGER, name TEXT, city TEXT, region TEXT, area INTEGER);
INSERT INTO stores VALUES
  (1, '外滩店', '上海市', '华东', 120), (2, '西湖店', '杭州市', '华东', 60),
  (3, '珠江店', '广州市', '华南', 150), (4, 'Lakeside', '北京市', '华北', 40);

CREATE TABLE products (id INTEGER, name TEXT, category TEXT, cost INTEGER);
INSERT INTO products VALUES
  (1, 'Green Tea', '茶叶', 4), (2, 'Oolong', '茶叶', 12), (3, 'Teapot', '茶具', 25), (4, '绿豆糕', '点心', 2);

CREATE TABLE customers (id INTEGER, tier TEXT, phone TEXT);
INSERT INTO customers VALUES (1, 'gold', '13800000001'), (2, 'silver', '13800000002'), (3, NULL, '13800000003');

CREATE TABLE orders (
  id INTEGER, store_id INTEGER, customer_id INTEGER, channel INTEGER, status TEXT,
  ordered_at DATETIME, is_deleted INTEGER
);
INSERT INTO orders VALUES
  (1, 1, 1, 1, 'paid', '2025-03-15 10:00:00', 0),
  (2, 1, 1, 1, 'paid', '2026-03-02 09:30:00', 0),
  (3, 3, 2, 2, 'paid', '2026-03-31 23:59:59', 0),
  (4, 1, 2, 2, 'paid', '2026-04-01 00:00:00', 0),
  (5, 2, 1, 1, 'cancelled', '2026-04-10 12:00:00', 0),
  (6, 2, 3, 1, 'paid', '2026-04-18 15:00:00', 0),
  (7, 3, 1, 1, 'paid', '2026-04-30 20:00:00', 0),
  (8, NULL, NULL, 2, 'paid', '2026-04-20 08:00:00', 0),
  (9, 1, 1, 3, 'paid', '2026-04-21 08:00:00', 1),
  (10, 2, 2, 2, 'paid', '2026-05-05 11:00:00', 0),
  (11, 3, 3, 1, 'paid', '2026-05-12 18:00:00', 0);

CREATE TABLE order_lines (order_id INTEGER, product_id INTEGER, quantity INTEGER, price INTEGER, discount INTEGER);
INSERT INTO order_lines VALUES
  (1, 1, 10, 10, 0),
  (2, 1, 5, 10, 0), (2, 3, 1, 50, 10),
  (3, 2, 2, 30, 0),
  (4, 2, 3, 30, 0), (4, 3, 1, 50, 10),
  (5, 3, 2, 50, 0),
  (6, 1, 3, 10, 0), (6, 3, 1, 50, 10),
  (7, 4, 9, 5, 0),
  (8, 1, 1, 10, 0),
  (9, 2, 9, 30, 0),
  (10, 2, 1, 30, 0),
  (11, 3, 2, 50, 20);
"""

BUNDLE = """\
format: 1
source: shop
time_zone: Asia/Shanghai

datasets:
  - name: order_lines
    table: order_lines
    key: [order_id, product_id]
    joins:
      - {to: orders, columns: {order_id: id}}
      - {to: products, columns: {product_id: id}}
  - name: orders
    table: orders
    key: [id]
    filter: is_deleted = 0
    joins:
      - {to: stores, columns: {store_id: id}}
      - {to: customers, columns: {customer_id: id}}
  - {name: stores, table: stores, key: [id]}
  - {name: products, table: products, key: [id]}
  - {name: customers, table: customers, key: [id]}

dimensions:
  - {name: order_date, dataset: orders, sql: ordered_at, type: time, names: [order date, 下单日期]}
  - name: region
    dataset: stores
    sql: region
    names: [region, 大区]
    values: {华东: [East, 华东区], 华南: [South, 华南区], 华北: [North, 华北区]}
  - {name: city, dataset: stores, sql: city, names: [city, 城市], values: {上海市: [Shanghai, 魔都]}}
  - {name: store, dataset: stores, sql: name, names: [store, 门店]}
  - {name: floor_area, dataset: stores, sql: area, type: number, names: [floor area, 面积]}
  - name: channel
    dataset: orders
    sql: channel
    names: [channel, 渠道]
    values: {1: [in store, 到店], 2: [online, 线上]}
  - {name: product, dataset: products, sql: name, names: [product, 商品]}
  - name: category
    dataset: products
    sql: category
    names: [category, 品类]
    values: {茶叶: [tea leaves], 茶具: [teaware], 点心: [snacks]}
  - {name: tier, dataset: customers, sql: tier, names: [tier, 会员等级], values: {gold: [金卡], silver: [银卡]}}
  - {name: phone, dataset: customers, sql: phone, names: [phone number, 手机号]}

metrics:
  - name: revenue
    names: [revenue, sales, 销售额]
    unit: CNY
    better: higher
    calibers:
      - name: net
        level: company_standard
        definition: Paid order lines, after discounts.
        owner: finance
        dataset: order_lines
        aggregate: SUM(price * quantity - discount)
        filter: orders.status = 'paid'
        time: order_date
      - name: gross
        level: department_standard
        department: marketing
        names: [gross revenue, 折前销售额]
        definition: Paid order lines, before discounts.
        dataset: order_lines
        aggregate: SUM(price * quantity)
        filter: orders.status = 'paid'
        time: order_date
  - name: order_count
    names: [orders, 订单数]
    calibers:
      - name: paid
        level: company_standard
        definition: Paid orders.
        dataset: orders
        aggregate: COUNT(*)
        filter: status = 'paid'
        time: order_date
  - name: average_order_value
    names: [average order value, 客单价]
    unit: CNY
    calibers:
      - {name: standard, level: company_standard, definition: Revenue per order., formula: revenue / order_count}
  - name: active_customers
    names: [active customers, 活跃客户数]
    calibers:
      - name: paying
        level: department_standard
        department: finance
        names: [paying customers, 付款客户数]
        definition: Customers with a paid order.
        dataset: orders
        aggregate: COUNT(DISTINCT customer_id)
        filter: status = 'paid'
        time: order_date
      - name: ordering
        level: department_standard
        department: marketing
        names: [ordering customers, 下单客户数]
        definition: Customers with any order.
        dataset: orders
        aggregate: COUNT(DISTINCT customer_id)
        time: order_date
  - name: store_count
    names: [store count, 门店数]
    calibers:
      - {name: open, level: company_standard, definition: Stores today., dataset: stores, aggregate: COUNT(*)}

terms:
  - names: [large stores, 大店]
    definition: Stores of 100 square metres or more.
    where:
      - {dimension: floor_area, op: gte, values: [100]}

periods:
  - names: [spring fair, 春茶节]
    dates: {2025: [2025-03-10, 2025-03-20], 2026: [2026-03-28, 2026-04-05]}

access:
  - group: analysts
    tables: all
    sql: true
  - group: regional
    tables: all
    rows: {stores: "region = :region"}
    deny: [products.cost]
"""


@dataclass
class Shop:
    """Django is imported in the methods, because pytest loads a plugin before Django is set up."""

    folder: Path

    @property
    def path(self):
        return self.folder / "shop.sqlite"

    @property
    def url(self):
        return f"sqlite:///{self.path}"

    @property
    def source(self):
        from metadata.sources import get_source

        return get_source("shop")

    @property
    def definitions(self):
        from agents.releases.current import published

        return published().definitions["shop"]

    def build(self, bundle):
        from metadata.sources import add_source

        self.run(DATA)
        add_source("shop", self.url)
        if bundle:
            self.load(bundle)

    def run(self, script):
        """Change the shop's own database."""
        run_script(self.path, script)

    def load(self, text=BUNDLE, *, publish=True):
        """Run load_bundle, and give what it printed."""
        from io import StringIO

        from django.core.management import call_command

        path, printed = self.folder / "bundle.yaml", StringIO()
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        call_command("load_bundle", path, publish=publish, stdout=printed)
        return printed.getvalue()

    def user(self, *groups, is_superuser=False, **attributes):
        """`user("analysts")` sees every row, `user("regional", region="华东")` one region's, and `user()` nothing."""
        from django.contrib.auth.models import Group, User

        from metadata.access.grants import set_attributes

        user = User.objects.create_user(f"user{User.objects.count() + 1}", is_superuser=is_superuser)
        user.groups.set(Group.objects.get_or_create(name=name)[0] for name in groups)
        if attributes:
            set_attributes(user, attributes)
        return user


@pytest.fixture(scope="session")
def recorded_shops(django_db_setup, django_db_blocker, tmp_path_factory):
    """Each process really builds the shop once, without and with its bundle. Tests get copies."""
    recorded = {}
    with django_db_blocker.unblock():
        for bundle in (None, BUNDLE):
            shop = Shop(tmp_path_factory.mktemp("shop"))
            recorded[bundle] = shop, Recording(partial(shop.build, bundle))
    return recorded


@pytest.fixture
def open_shop(db, recorded_shops, tmp_path):
    from metadata.sources import set_url

    def copy(bundle):
        shop, (original, recording) = Shop(tmp_path), recorded_shops[bundle]
        if recording.fits():
            shutil.copy(original.path, shop.path)
            recording.replay()
            set_url(source := shop.source, shop.url)
            source.save(update_fields=["encrypted_url", "address"])
        else:
            shop.build(bundle)
        return shop

    return copy


@pytest.fixture
def empty_shop(open_shop):
    """The source alone, with no definitions."""
    return open_shop(None)


@pytest.fixture
def shop(open_shop):
    return open_shop(BUNDLE)


@pytest.fixture
def shop_owner(shop, client):
    """A client that is signed in as the shop's data owner."""
    user = shop.user("data_owner")
    shop.source.owners.add(user)
    client.force_login(user)
    client.user = user
    return client
