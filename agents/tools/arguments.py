"""Arguments that several tools and endpoints take. A model reads these descriptions."""

from datetime import date
from typing import Annotated

from pydantic import BeforeValidator, Field

from metadata.lineage.tracing import MOST_LEVELS


def _iso_date(value: object) -> date:
    """Pydantic alone would also take a number, as seconds since 1970."""
    try:
        return date.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise ValueError("expected a real date, written YYYY-MM-DD") from None


def _name(description: str) -> object:
    return Field(max_length=600, description=description)


Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31)), BeforeValidator(_iso_date)]
Today = Annotated[Day, Field(description="The day that periods count from.")]
AsOf = Annotated[Today | None, Field(description="The day that periods count from, as YYYY-MM-DD. By default, today.")]

InSource = Annotated[str, _name("The data source's name, as list_tables and list_metrics give it.")]
AnySource = Annotated[str | None, _name("A data source's name. By default, all that are open to you.")]
TableName = Annotated[str, _name("A table's name, as list_tables gives it.")]
ColumnName = Annotated[str, _name("A column of `table`. Left out, the whole table is meant.")]
MetricName = Annotated[str, _name("A metric's name (not its label), as list_metrics gives it.")]
CaliberName = Annotated[str, _name("One caliber of `metric`. Left out, all that are in force are meant.")]
MetricOrCaliber = Annotated[str, _name("A metric's name as list_metrics gives it, or metric:caliber for one caliber.")]
TaskName = Annotated[str, _name("A scheduler task's name. Give either this or `table`.")]
Topic = Annotated[str, _name("Something that the metric may or may not count, such as `refunds`.")]
Containing = Annotated[str, _name("Keep only those with this text in a name, or in a table's description.")]
Levels = Annotated[int, Field(ge=0, le=MOST_LEVELS)]
Up = Annotated[Levels, Field(description="How many levels to follow upstream; 0 for none.")]
Down = Annotated[Levels, Field(description="How many levels to follow downstream; 0 for none.")]
