"""A made-up company, as the files that its data team would hand over. The seed decides every name and figure."""

import json
from dataclasses import astuple, dataclass
from datetime import date, timedelta
from pathlib import Path

import duckdb
import yaml

from benchmarks.words import Words

SOURCE = "company"
COLUMNS = 12  # in each of the tables beside sales, customers and stores
PASSAGES = 20  # in each document
LAYERS = 5  # of the ETL


@dataclass(frozen=True)
class Size:
    rows: int = 100_000
    tables: int = 100
    metrics: int = 50
    values: int = 10_000
    documents: int = 50
    conversations: int = 500
    turns: int = 20  # in the longest conversation
    audit_entries: int = 20_000
    cases: int = 20

    def times(self, factor: int) -> "Size":
        return Size(*(count * factor for count in astuple(self)))


@dataclass(frozen=True)
class Metric:
    key: str
    english: str
    chinese: str
    aggregate: str


class Company:
    def __init__(self, folder: Path, size: Size, seed: int) -> None:
        self.folder, self.size, self.seed, self.words = folder, size, seed, Words(seed)
        words = self.words
        self.customers = [words.name(chinese=bool(n % 2)) for n in range(size.values)]
        self.regions = [words.name(chinese=bool(n % 2)) for n in range(8)]
        self.metrics = [
            Metric(f"m{n}", words.name(), words.name(chinese=True), f"SUM(amount + quantity * {n})")
            for n in range(size.metrics)
        ]
        self.tables = {
            f"{'_'.join(words.some(2))}_{n}": [f"{word}_{at}" for at, word in enumerate(words.some(COLUMNS))]
            for n in range(size.tables)
        }
        self.comments = {table: words.prose(6, chinese=bool(n % 2)) for n, table in enumerate(self.tables)}
        self.passages = [words.prose(100, chinese=bool(n // PASSAGES % 2)) for n in range(size.documents * PASSAGES)]
        self.links: list[tuple[str, str]] = []  # a table, and one that it is filled from
        self._write_warehouse()
        self._write("bundle.yaml", yaml.safe_dump(self._bundle(), allow_unicode=True))
        self._write("cases.jsonl", "\n".join(json.dumps(self._case(n)) for n in range(size.cases)))
        self._write_documents()
        self._write_etl()

    def metric(self) -> Metric:
        return self.words.choice(self.metrics)

    def month(self) -> tuple[date, date]:
        """The first and last day of a whole month that has sales, as has the month before it."""
        first = (date.today() - timedelta(self.words.randrange(40, 600))).replace(day=1)
        return first, (first + timedelta(31)).replace(day=1) - timedelta(1)

    def question(self) -> str:
        metric, (first, _last), region = self.metric(), self.month(), self.words.choice(self.regions)
        forms = [
            f"{metric.english} by region in {first:%B %Y}",
            f"top 10 customers by {metric.english} in {first:%B %Y}",
            f"{first.year}年{first.month}月{region}各渠道的{metric.chinese}",
            f"{first.year}年{first.month}月每天的{metric.chinese}",
        ]
        return self.words.choice(forms)

    def quotation(self) -> str:
        """A few words on end from a passage."""
        passage = self.words.choice(self.passages)
        between = " " if passage.isascii() else "的"
        return between.join(passage.split(between)[40:48])

    def _write(self, name: str, text: str) -> None:
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")

    def _write_warehouse(self) -> None:
        seed = self.seed
        self._write("customers.csv", "\n".join(f"{n},{name}" for n, name in enumerate(self.customers)))
        self._write("stores.csv", "\n".join(f"{n},{self.regions[n % len(self.regions)]}" for n in range(200)))
        with duckdb.connect(self.folder / "warehouse.duckdb") as database:
            database.execute("SET enable_progress_bar = false")
            database.begin()
            for table, label in (("customers", "name"), ("stores", "region")):
                database.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {label} TEXT)")
                database.execute(f"COPY {table} FROM '{self.folder / table}.csv' (HEADER false)")
            database.execute(
                f"""CREATE TABLE sales AS SELECT n AS id, current_date - (hash(n, {seed}) % 730)::INTEGER AS day,
                n % {self.size.values} AS customer_id, (hash(n, {seed}, 1) % 200)::INTEGER AS store_id,
                'channel' || hash(n, {seed}, 2) % 5 AS channel, (hash(n, {seed}, 3) % 9 + 1)::INTEGER AS quantity,
                (hash(n, {seed}, 4) % 90000 / 100)::DECIMAL(12, 2) AS amount FROM range({self.size.rows}) AS t(n)"""
            )
            for table, columns in self.tables.items():
                cells = (f"(n % {at + 2})::{'TEXT' if at % 2 else 'INT'} AS {name}" for at, name in enumerate(columns))
                database.execute(f"CREATE TABLE {table} AS SELECT {', '.join(cells)} FROM range(50) AS t(n)")
                database.execute(f"COMMENT ON TABLE {table} IS '{self.comments[table]}'")
            database.commit()

    def _bundle(self) -> dict[str, object]:
        joins = [{"to": "customers", "columns": {"customer_id": "id"}}, {"to": "stores", "columns": {"store_id": "id"}}]
        caliber = {"name": "all", "level": "company_standard", "dataset": "sales", "time": "day"}
        return {
            "format": 1,
            "source": SOURCE,
            "datasets": [
                {"name": "sales", "table": "sales", "key": ["id"], "joins": joins},
                *({"name": table, "table": table, "key": ["id"]} for table in ("customers", "stores")),
                *({"name": table, "table": table} for table in list(self.tables)[::10]),
            ],
            "dimensions": [
                {"name": "day", "dataset": "sales", "sql": "day", "type": "time"},
                {"name": "channel", "dataset": "sales", "sql": "channel", "names": ["channel", "渠道"]},
                {"name": "region", "dataset": "stores", "sql": "region", "names": ["region", "区域"]},
                {"name": "customer", "dataset": "customers", "sql": "name", "names": ["customer", "客户"]},
            ],
            "metrics": [
                {
                    "name": metric.key,
                    "names": [metric.english, metric.chinese],
                    "calibers": [caliber | {"aggregate": metric.aggregate, "definition": self.words.name()}],
                }
                for metric in self.metrics
            ],
        }

    def _case(self, number: int) -> dict[str, object]:
        metric, (first, last) = self.metric(), self.month()
        return {
            "id": f"case{number}",
            "today": str(date.today()),
            "turns": [f"{metric.english} by channel in {first:%B %Y}"],
            "sql": f"SELECT channel, {metric.aggregate} FROM sales WHERE day BETWEEN '{first}' AND '{last}' GROUP BY 1",
        }

    def _write_documents(self) -> None:
        for number in range(self.size.documents):
            passages = self.passages[number * PASSAGES :][:PASSAGES]
            sections = (f"## {self.words.name(chinese=not text.isascii())}\n\n{text}" for text in passages)
            self._write(f"documents/{number}.md", "\n\n".join([f"# {self.words.name()}", *sections]))

    def _write_etl(self) -> None:
        """Each table past the first layer is filled from two in the layer before it."""
        names, width = list(self.tables), self.size.tables // LAYERS
        for at, table in list(enumerate(names))[width:]:
            start = (at // width - 1) * width
            one, other = self.words.sample(names[start : start + width], 2)
            self.links.append((table, one))
            pairs = list(zip(self.tables[one], self.tables[other], strict=True))
            cells = ", ".join(f"COALESCE(a.{ours}, b.{theirs})" for ours, theirs in pairs)
            tables = f"{one} AS a JOIN {other} AS b ON a.{pairs[0][0]} = b.{pairs[0][1]}"
            self._write(f"etl/{table}.sql", f"INSERT INTO {table} SELECT {cells} FROM {tables};")
