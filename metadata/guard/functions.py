"""The functions that a query may call.

Each computes a value from its arguments and the clock. None reads files, settings or other tables, or waits. REPEAT
and the like are missing because one call can fill the memory.
"""

import re

from sqlglot import exp

from metadata.catalog import Engine


def node_types(names: str) -> frozenset[type[exp.Expr]]:
    return frozenset(getattr(exp, name) for name in names.split())


_EVERYWHERE = """
    count sum avg min max row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value
    nth_value coalesce nullif abs sign round ceil ceiling floor mod pow power sqrt exp ln log log10 pi degrees radians
    sin cos tan asin acos atan atan2 length lower upper trim ltrim rtrim replace substr substring concat concat_ws
    octet_length
"""
_SERVERS = """
    stddev_pop stddev_samp var_pop var_samp any_value bit_and bit_or bit_xor grouping greatest least char_length
    character_length left right reverse lpad rpad ascii position md5 now current_date current_timestamp regexp_replace
"""
_POSTGRESQL_AND_DUCKDB = """
    stddev variance corr covar_pop covar_samp regr_slope regr_intercept regr_r2 regr_count regr_avgx regr_avgy regr_sxx
    regr_sxy regr_syy bool_and bool_or string_agg array_agg percentile_cont percentile_disc mode trunc cbrt gcd lcm cot
    random chr strpos split_part starts_with translate to_hex bit_length date_trunc date_part age make_date make_time
    make_timestamp make_timestamptz to_timestamp timezone isfinite generate_series unnest array_length array_to_string
    array_position array_cat array_append string_to_array cardinality regexp_matches regexp_split_to_array row
    json_array_length to_json all
"""
_OWN = {
    Engine.SQLITE: """
        total group_concat string_agg median percentile percentile_cont percentile_disc local_time translate ifnull iif
        if instr printf format unicode char hex quote typeof like glob trunc log2 random date time datetime julianday
        strftime unixepoch timediff json json_extract json_array json_object json_array_length json_type json_valid
        json_group_array json_group_object json_each
    """,
    Engine.DUCKDB: f"""{_SERVERS} {_POSTGRESQL_AND_DUCKDB}
        median quantile quantile_cont quantile_disc approx_quantile approx_count_distinct mad arg_max arg_min argmax
        argmin max_by min_by first last count_if countif count_star product geomean fsum kahan_sum favg mean skewness
        kurtosis entropy histogram list group_concat listagg if ifnull log2 round_even isnan isinf even divide fdiv
        instr contains prefix suffix ends_with len strlen lcase ucase strip_accents unicode printf format levenshtein
        jaccard jaro_winkler_similarity string_split str_split split regexp_extract regexp_extract_all regexp_full_match
        hash sha256 typeof year quarter month week weekofyear yearweek isoyear day dayofmonth dayofweek dayofyear isodow
        weekday hour minute second millisecond dayname monthname last_day today date date_add date_sub date_diff
        datediff datesub datepart datetrunc time_bucket strftime strptime try_strptime epoch epoch_ms epoch_us to_days
        to_months to_years to_weeks to_hours to_minutes to_seconds range list_value list_contains list_extract list_sort
        list_distinct list_unique list_sum list_avg list_min list_max list_concat list_slice list_position
        array_contains array_slice struct_extract json_extract json_extract_string json_valid json_type json_keys
        json_object json_array json_group_array
    """,
    Engine.POSTGRESQL: f"""{_SERVERS} {_POSTGRESQL_AND_DUCKDB}
        every div width_bucket scale trim_scale num_nulls num_nonnulls btrim initcap format to_char to_date to_number
        regexp_match regexp_like regexp_count regexp_substr regexp_instr regexp_split_to_table date date_bin
        make_interval justify_days justify_hours justify_interval array_remove array_upper array_lower json_agg
        jsonb_agg json_object_agg jsonb_object_agg json_build_object jsonb_build_object json_build_array
        jsonb_build_array json_extract_path jsonb_extract_path json_extract_path_text jsonb_extract_path_text
        jsonb_array_length json_typeof jsonb_typeof to_jsonb json_array_elements jsonb_array_elements
        json_array_elements_text jsonb_array_elements_text
    """,
    Engine.MYSQL: f"""{_SERVERS}
        std stddev variance median percentile_cont percentile_disc if ifnull isnull truncate log2 cot rand conv crc32
        format instr locate mid lcase ucase substring_index find_in_set field elt strcmp char hex sha1 sha2 regexp_like
        regexp_substr regexp_instr curdate curtime utc_date utc_timestamp sysdate date time timestamp year quarter month
        week weekofyear yearweek weekday day dayofmonth dayofweek dayofyear dayname monthname hour minute second
        microsecond last_day makedate maketime date_add date_sub adddate subdate addtime subtime datediff timediff
        timestampadd timestampdiff period_add period_diff date_format time_format str_to_date from_unixtime
        unix_timestamp from_days to_days to_seconds time_to_sec sec_to_time convert_tz json_extract json_unquote
        json_length json_contains json_valid json_type json_keys json_object json_array json_arrayagg json_objectagg
    """,
    Engine.CLICKHOUSE: f"""{_SERVERS}
        any anylast argmax argmin avgweighted sumkahan sumwithoverflow countdistinct uniq uniqexact uniqcombined
        uniqhll12 median medianexact quantile quantiles quantileexact quantilesexact quantileexactinclusive
        quantileexactlow quantileexacthigh quantiletdigest stddevpop stddevsamp varpop varsamp corr covarpop covarsamp
        topk grouparray groupuniqarray groupconcat group_concat windowfunnel retention summap laginframe leadinframe
        if multiif ifnull isnull isnotnull assumenotnull tonullable isnan isfinite ifnotfinite plus minus multiply
        divide intdiv modulo negate dividedecimal multiplydecimal roundbankers trunc truncate log2 cbrt rand
        accuratecast tostring tobool tofloat32 tofloat64 todecimal32 todecimal64 todecimal128 todecimal256 toint8
        toint16 toint32 toint64 toint128 toint256 touint8 touint16 touint32 touint64 touint128 touint256 totypename
        empty notempty lengthutf8 lowerutf8 upperutf8 substringutf8 leftutf8 rightutf8 positionutf8 leftpad rightpad
        positioncaseinsensitive positioncaseinsensitiveutf8 locate instr startswith endswith like ilike match
        replaceall replaceone replaceregexpall replaceregexpone extractall splitbychar splitbystring substringindex
        trimboth trimleft trimright format hex cityhash64 today yesterday now64 date year quarter month day hour minute
        second todate todate32 todatetime todatetime64 totimezone tounixtimestamp fromunixtimestamp from_unixtime
        fromunixtimestamp64milli tounixtimestamp64milli parsedatetime parsedatetimebesteffort formatdatetime date_format
        makedate toyear toquarter tomonth toweek toisoweek toisoyear toyearweek todayofyear todayofmonth todayofweek
        tohour tominute tosecond toyyyymm toyyyymmdd yyyymmddtodate yyyymmddtodate32 tomonday tostartofyear
        tostartofquarter tostartofmonth tostartofweek tostartofday tostartofhour tostartofminute tostartofinterval
        tolastdayofmonth date_trunc datetrunc datediff date_diff dateadd date_add datesub date_sub timestampdiff age
        datename monthname addyears addquarters addmonths addweeks adddays addhours addminutes addseconds subtractyears
        subtractquarters subtractmonths subtractweeks subtractdays subtracthours subtractminutes subtractseconds
        tointervalyear tointervalquarter tointervalmonth tointervalweek tointervalday tointervalhour tuple tupleelement
        array has hasany hasall indexof arrayjoin arraymap arrayfilter arrayexists arraycount arraysum arrayavg arraymin
        arraymax arraysort arrayreversesort arraydistinct arrayuniq arrayslice arrayconcat arraycumsum arrayelement
        arraystringconcat transform numbers jsonhas jsonlength jsonextractstring jsonextractint jsonextractfloat
        jsonextractbool jsonextractraw translateutf8
    """,
}
NAMES = {engine: frozenset(f"{_EVERYWHERE} {own}".split()) for engine, own in _OWN.items()}

# Calls that stay a name with arguments. In SQL text nearly all do.
BY_NAME = node_types("Anonymous AnonymousAggFunc CombinedAggFunc ParameterizedAgg CombinedParameterizedAgg")

# Calls with a syntax of their own, and the portable nodes in the compiler's trees.
TYPED = node_types("""
    Count CountIf Sum Avg Min Max Median PercentileCont PercentileDisc Quantile ApproxQuantile ApproxDistinct Mode
    Stddev StddevPop StddevSamp Variance VariancePop Corr CovarPop CovarSamp AnyValue ArgMax ArgMin First Last
    LogicalAnd LogicalOr GroupConcat ArrayAgg Grouping
    RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue LastValue NthValue
    Case If Coalesce Nullif Greatest Least Cast TryCast CastToStrType ToChar ToNumber Typeof
    Abs Sign Round Trunc Ceil Floor Pow Sqrt Cbrt Exp Ln Log Pi Sin Cos Tan Asin Acos Atan Atan2 Degrees Radians
    SafeDivide IsNan IsInf WidthBucket
    Length Lower Upper Initcap Trim Pad Left Right Substring SubstringIndex Overlay Replace Translate Reverse Concat
    ConcatWs StrPosition Contains StartsWith EndsWith Split SplitPart Ascii Unicode Chr Hex MD5 Format NumberToStr
    RegexpLike RegexpILike RegexpFullMatch RegexpExtract RegexpReplace
    CurrentDate CurrentTime CurrentTimestamp Localtime Localtimestamp Date Time Datetime Timestamp Extract
    Year Quarter Month Week WeekOfYear Day DayOfMonth DayOfWeek DayOfWeekIso DayOfYear Dayname Monthname Hour Minute
    Second LastDay DateAdd DateSub DateDiff DateTrunc DateBin DateFromParts TimestampAdd TimestampSub TimestampDiff
    TimestampTrunc TimestampFromParts ConvertTimezone StrToDate StrToTime TimeToStr TimeToUnix UnixToTime UnixToStr
    DateStrToDate TimeStrToTime TsOrDsToDate TsOrDsToTimestamp
    Array ArraySize ArrayContains ArrayContainsAll ArrayContainedBy ArrayOverlaps ArrayToString Explode GenerateSeries
    ExplodingGenerateSeries JSONExtract JSONExtractScalar JSONBExtract JSONBExtractScalar
""")

# TIMESTAMPDIFF(DAY, a, b) starts with a word that only looks like a column.
UNIT_FIRST = {
    Engine.MYSQL: {"timestampadd", "timestampdiff"},
    Engine.CLICKHOUSE: {"timestampdiff", "datediff", "date_diff", "dateadd", "date_add", "datesub", "date_sub"},
}
UNITS = {"microsecond", "millisecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year"}

# The functions that may stand in FROM, with the columns that they give when no alias names any.
TABLE_FUNCTIONS = {
    "generate_series": ("generate_series",),
    "range": ("range",),
    "numbers": ("number",),
    "unnest": ("unnest",),
    "json_each": ("key", "value", "type", "atom", "id", "parent", "fullkey", "path"),
    "json_array_elements": ("value",),
    "jsonb_array_elements": ("value",),
    "json_array_elements_text": ("value",),
    "jsonb_array_elements_text": ("value",),
    "regexp_split_to_table": ("regexp_split_to_table",),
}

_WIDE_FIELD = re.compile(r"%[^a-zA-Z%]{0,20}\*|[0-9]{5}|\{[^}]{0,20}\{")
_CLICKHOUSE_SUFFIXES = ("ornull", "orzero", "ordefault", "if", "distinct", "array", "merge")


def is_allowed(name: str, engine: Engine) -> bool:
    """`name` is in lower case. ClickHouse builds names out of parts, as in sumIf and toInt32OrNull."""
    if engine is Engine.CLICKHOUSE:
        for suffix in _CLICKHOUSE_SUFFIXES:
            if name not in NAMES[engine]:
                name = name.removesuffix(suffix)
    return name in NAMES[engine]


def has_modest_width(name: str, arguments: list[exp.Expr], engine: Engine) -> bool:
    """Padding and formats can do what REPEAT does."""
    if name in ("lpad", "rpad", "leftpad", "rightpad"):
        return all(width.is_int and len(width.name) <= 4 for width in arguments[1:2])
    if name in ("printf", "format") and engine is not Engine.MYSQL:
        return all(form.is_string and not _WIDE_FIELD.search(form.name) for form in arguments[:1])
    return True
