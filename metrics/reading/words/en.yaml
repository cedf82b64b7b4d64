# English, and the marks that all languages share. `(a|b|)` stands for each of its choices.
# A word that could change a number is never listed under a kind that can be passed over (see spans.py).

# Plural to singular; the first that fits.
inflections:
  - ['people$', person]
  - ['(?<=\w\w)ies$', y]
  - ['(ss|x|ch|sh|tus|pus)es$', '\1']
  - ['(?<=\w\w)(?<![su])s$', '']

# Names of metrics that say what they count.
count_names: ['(?:number|count|no \.|no) of (.+)', '(.+) (?:count|volume)', '(.+s)']

# Names of metrics of which more is better, where the bundle does not say.
gains: ['(?:net |gross )?(?:revenue|sales|profit|income|units sold)']

# How a period starts that is counted back from another, or from today.
previous_marks: [last, previous, prior]

# A word of the same family as one in a metric's name only says the metric again.
word_endings: ['(?<=\w{3})(?:ations?|ments?|ings?|ed|es|e|s)$']
kin:
  - [sell, sells, selling, sold, sale, sales, revenue, turnover]
  - [buy, buys, buying, bought, buyer, buyers, purchase, purchased, purchases]
  - [pay, pays, paying, paid, payment, payments]
  - [spend, spends, spending, spent, cost, costs, expense, expenses]
  - [order, orders, ordered, place, placed]
  - [ship, ships, shipped, shipping, shipment, shipments]
  - [cancel, cancelled, canceled, cancellation, cancellations]

words:
  # --- Passed over -------------------------------------------------------------------------------------------------
  # Grammar. A stored value that is spelt like one of these counts only in capitals or beside its dimension.
  glue: [a, an, the, of, to, at, on, as, is, are, was, were, be, been, being, am, do, does, did, have, has, had,
    having, we, us, our, ours, i, me, you, your, it, this, that, here,
    "(is|are|was|were|been|be) there", "there( is| are| was| were|'s| been| has been| have been)", they, with, where, whose, when, if, "'s", "'",
    "'(d|m|ve|re|ll)", can, could, would, should, from, into, through, but, which, who, what, up, out, some, any, come, came,
    comes, coming, get, got, gets, go, went, goes, going, gone, make, made, makes, so, for, over, about, "=", ":", "-", "*", "~"]
  filler: ["(quick|one more|one|a|simple|last|final) question", "(please|pls|you|just|and|to|me|kindly) (check|view|plot|chart|print|present)",
    "may (i|we|you)", received, "sent from my (phone|iphone|ipad|mobile|android)",
    bound for, destined for, "originating (in|from)", bring up,
    ooh, ooo, aha, ahh, mm, mhm, hah, haha, lol, ugh, yikes, whoa, omg,
    em, "(chuck|flick|toss|sling|drop|whack|pop|bung|fling|pass|hand) (me|us)", "(just|only) after", righto, rightio, no worries, no rush, reckon,
    please, pls, plz, kindly, "may (i|we) (have|see|get|know|ask)",
    "if (it is|it's|that is|that's|) (possible|ok|okay)",
    "if you (can|could|would|don't mind|have time|get a chance)",
    "when(ever|) you (can|get a chance|have a moment|have a minute|have time)",
    "sorry (to|for) (trouble|bother|disturb|troubling|bothering|disturbing) (you|)", sorry, excuse me, would you mind,
    quickly, real quick, asap, urgently, right away, "(i|we) (was|were|am|are) wondering", "i'm wondering", i wonder,
    wondering, curious, just curious, "out of (curiosity|interest)", by the way, btw, fyi, um, umm, uh, uhh, er, erm,
    hmm, hm, ah, oh, well, like, you know, i mean, i guess, actually, basically, really, exactly, anyway, again,
    "would (like|love|appreciate)", "be (grateful|great|helpful|so kind)", appreciate, appreciated, much appreciated,
    wanna, want, wanted, need, needed, needs, "(help|remind) (me|us)", "let (me|us) (know|see|have)", "let's", lets,
    know, see, look, looks, looked, looking, "(take|have) a look", "look(s|ing|ed|) like", find, find out, figure out,
    work out, calculate, calculated, compute, computed, run, fetch, grab, send, provide, bring, brought,
    "(bring|brings|brought|take|took|pull|pulled) in", generate, generated, generates, generating, achieve, achieved,
    reach, reached, hit, recorded, earn, earned,
    "(do|did|have) (we|they|it) (do|have|get|take|receive|see|record|log)", "we (receive|received|took|saw)",
    "(stand|stands|stood|standing|sit|sits|sitting) at", stand, stands,
    "(amount|amounts|amounted|come|comes|came|add up|adds up|added up) to", "(end|ended|ends) up", doing, done,
    perform, performs, performed, performing, "(shape|shaping|shaped) up", the number, summarize, summarise,
    "(as|in) a (table|list)", "(that|which|who) (had|has|have|is|are|was|were)", "(the|) time frame", timeframe,
    in terms of, regarding, so far, thus far, "(that|this) (would|will) (do|be all|be enough)", is enough, is fine,
    will do, yeah, yep, "(is|are|was|were) equal to", equals, equal to, named, called,
    "(belong|belongs|belonging) to", located, based, for me, for us, interested, tell me about, side by side, dear,
    huh, gosh, oops, whoops, alrighty, anyhow, anyways, honestly, frankly, literally, totally, simply, kinda, sorta,
    kind of, sort of, maybe, perhaps, possibly, probably, roughly, approximately, approx, ballpark, precisely,
    specifically, briefly, finally, lastly, firstly, first off, first of all, first things first, meanwhile, while,
    though, however, even, yet, already, hang on, hold on, "(one|a) (sec|second|moment|minute)", let me think, listen,
    "(let's|lets) say", say, "i (think|suppose|reckon|believe|wondered|forgot|forget)", "(not|i'm not) sure",
    "or (something|whatever)", and stuff, and all that, "(the|) thing is",
    "while (you're|you are|we're|we are) (at it|here|there)", "(one|a) (more|last|quick) thing", quick one,
    "(a|) (quick|small) (favor|favour)", "do me a (favor|favour)", "(real|very|super) (quick|quickly|fast)", pronto,
    soon, "as soon as (possible|you can)", "at your (earliest|) convenience", in a hurry,
    "(is it|would it be) possible", able, "(any chance|by any chance)", "(do|would) you (know|happen to know|mind)",
    happen to, "(i'd|i would|we'd|we would) (like|love|appreciate)", hoping, trying, "(be|am|are) able to", might,
    shall, must, gotta, gonna, "(i am|i'm|we are|we're) after", i request, requesting, require, required, advise,
    inform, confirm, clarify, remind, "(share|sharing) (with|) (me|us)", "(kindly|please|you|pls) share",
    do the needful, revert, furnish, prepare, "(walk|talk|run) me through", dig up, dig out, "(hit|ping) me with",
    throw me, shoot, put together, "(whip|rustle|work|draw) up", "(take|have) a (peek|glance)", analyze, analyse,
    examine, visualize,
    "(for|before|in|ahead of) (the|my|a|our|this) (board|team|) (meeting|call|deck|slides|slide|presentation|review|pack)",
    "for (the|my) (boss|board|records|reference)", "for (reference|context|comparison purposes)",
    "(i have|i've got|i am in|i'm in|heading into|going into) a (meeting|call)", "my boss (is asking|asked|wants)",
    "(pick|picked|picks|picking|rack|racked|ring|rang|chalk|chalked|wind|wound|clock|clocked) up", landed, manage,
    handle, handled, handles, handling, incur, incurred, accrue, accrued, gather, gathered, take, took, taken, takes,
    receive, saw, seen, given, gave, putting, put, "(turn|turned|work|worked|pan|panned) out", fare, fared, faring,
    happen, happened, occurred, "(hold|holding|held) up", "(come|came|coming|comes) (in|out|through|along)",
    "(running|run|ran) at", sitting, sit, sits, standing,
    "(attributable|attributed|due|owing|related|relating|linked|tied|assigned|down) to", concerning,
    "(with respect|with regard|with regards|in relation|as) to", as for, wrt, re, because of, caused by, via, thru,
    by way of, update on, snapshot of, "(looking|look) good", just the number, "(is|that is|that's) all",
    "(will|would|should) (suffice|be fine|be good|be great|help|do)", enough]
  # Fillers that could also qualify a name, as in "urgent tickets" or "revenue from print". There they are unknown.
  aside: [quick, urgent, fast, possible, figure, figures, numbers, data, stats, statistics, stat, result, results,
    report, summary, overview, info, information, table, performance, analysis, chart, graph, plot, print, present,
    picture, situation, thing, stuff, bit, kpi, metric, tally, glance, peek, love, land, record, view, check,
    tracking, morning, afternoon, evening, great, nice, cool, perfect, good, fine, super, sweet, neat, lovely,
    excellent, brilliant, interesting, awesome, wonderful, fantastic, one, ones, sir, madam, folks, guys, mate, buddy,
    colleague, colleagues, wait, hope, associated, posted, logged]
  greeting: ["g'day", heya, 
    "(thanks|thank you|cheers) (a ton|a bunch|a million|loads|heaps|again|mate|very much|for (your|the) help|for that)",
    ta, tia, much obliged, greetings, howdy, afternoon, evening, "(you're|you are) (the best|a star|a lifesaver)",
    brilliant, lovely, excellent, wonderful, fantastic, super, sweet, neat, noted, understood, i see, makes sense,
    gotcha, fair enough, not bad, "(that's|that is|this is|very) (helpful|useful|clear|good|great)",
    sorry for my english, hi, hello, hey, "(hi|hello|hey) (there|team|all|everyone)", "dear (team|all)", hiya, yo,
    "good (morning|afternoon|evening|day|night)", morning, thanks, thank you, thx, ty, cheers,
    "(many thanks|thanks a lot|thanks so much|thank you very much|thank you so much)",
    "(thanks|thank you) in advance", "(best|kind|) regards", bye, goodbye, how are you, great, nice, cool, perfect,
    awesome, got it, interesting, good, fine, "i hope (you are|you're|all is) (doing |)well"]
  afresh: ["(another|new|next|different|separate|unrelated) (question|topic)", "(switching|changing|change of|switch) (gears|topic|topics|subject)",
    "on (another|a different|a separate) note", something else, moving on, start over]
  qualifies: [in, for, from, with, by, on, via, of, is, are, was, were] # what follows may be a qualifier
  pronoun: [us, it, me, who] # also names, in capitals or where a name would stand
  article: [a, an, the, our, my, their]
  adjective: [inside, available, back, next, right, records, rows, name, aggregate, pick up, running, repeat, same, put, even]
  # Each word could be passed over, but together they say something that no rule knows.
  unknown: ["(go|goes|going|went|gone) (out|through)", "(come|comes|coming|came|is|are|was|were) back",
    "(still|yet|left|there) to go", "that (week|month|quarter|year)", "(needed|required|wanted) (in|by|on|for|during)"]
  quote: ['"', "'"]
  in: [in, within, inside, among, amongst, during, for, over, throughout, out of, across]
  asks: ["what (is|are|was|were)", "what's", whats, how much, "how (is|are|was|were|did|does|do|has|have)", "how's", "how (high|big|large)", show, give, gimme, tell, display, pull, pull up, look up,
    "what (did|does|do|has|have)"]
  many: [how many, "(the |)number of", count, count of, "# of", "no. of"]
  list: [list, list out, list of, enumerate, name, "(exist|are there|available)"]
  total: [total, totals, totalled, totaled, in total, overall, altogether, all together, all told, combined, together, sum, sum up, add up, grand total, lumped together, "(as|in) (one|a single) (number|figure|total)", as a whole, added together, summed, collectively, aggregate, in all, all in all]
  only: [only, exclusively, purely, "(narrow|zoom) (in|down)", "stick (to|with)", just, solely, "(limit|limited|restrict|restricted|narrow|narrowed|filter|filtered) (it|that|this|) (down|) (to|on|for)", "filter(ed|) by", "(focus|zoom in) on", keep, alone]
  about: [what about, "what if (we|i) (look at|do|use)", and what of, ditto, "same (again|period|view)",  how about, "what of", "(the |)same (thing|question|again|view|but|for|)", "do the same", repeat, likewise]
  so: [and, then, now, ok, okay, alright, right, next, but]
  refers: [there, "(did|does) it (have|get|make|do)", "(for|in|at) it", these, "(out of|within|from) (that|those|these)", those, them, their, its, "of (these|those|them|that|which)"]

  # --- Lists -------------------------------------------------------------------------------------------------------
  pause: [",", ";", ".", "?", "!", "(", ")", "[", "]", "|", ":"]
  and: [and, "&", as well as, along with, together with, alongside, next to, plus]
  or: [or, nor, /, +, and/or]
  both: [both, either]
  all: [all, "all (of|) (the|our|)", "across all", everything, everyone, worldwide, globally, nationwide, "(as a|for the|across the|the) (company|business|group)",  everywhere, "(the |)(whole|entire) (company|business)", company-wide, companywide, company wide, whole, entire, "any"]
  everywhere: [worldwide, globally, nationwide, everywhere, company-wide, companywide, "(the |)(whole|entire) company"]

  # --- Breakdowns --------------------------------------------------------------------------------------------------
  by: [by, across, "(grouped|group|split|broken down|broken out|breakdown|sliced|segmented|divided up|bucketed) (by|per|into)", according to, based on, under]
  each: [each, every, per, "each (one |)of", individual, "by each", "(for|in|of|from) (each|every)"]
  each_of: ["each (one |)of"]
  apart: [separately, "(a|one) (row|line|figure|number) (each|for each|per)", "on (its|their) own", respectively, individually, separate, one by one, apart]
  split: [split, "split (it|that|this|them|) (up|out)", "break (it|that|this|them|) (down|out|up)", break, broken down, breakdown, distribution, drill down, drill into, group, grouped, slice, "(cut|segment) (it|that|this)"]
  down: [down, out]
  wise: [wise]
  which: [which, what]
  unit: {day: [day, days, date, dates, single day], week: [week, weeks], month: [month, months], quarter: [quarter, quarters], year: [year, years]}
  periodic:
    day: [daily, day by day, day to day, on a daily basis]
    week: [weekly, week by week, week to week, on a weekly basis]
    month: [monthly, month by month, month to month, on a monthly basis]
    quarter: [quarterly, quarter by quarter, on a quarterly basis]
    year: [yearly, annually, annual, year by year, "on (a yearly|an annual) basis"]
  trend: [trend, trends, trended, trending, over time, time series, trend line]

  # --- Rankings ----------------------------------------------------------------------------------------------------
  top: {most: [top, leading], least: [bottom]}
  extreme:
    most: [highest, most, largest, biggest, greatest, longest, maximum, max, peak, peaked, "top-performing", "(number one|no. 1|#1)", "(ranks|ranked|rank|came|comes) first", leads, led, fastest]
    least: [lowest, least, smallest, fewest, shortest, minimum, min, "(ranks|ranked|rank|came|comes) last", slowest]
  extremum: [max, maximum, min, minimum]
  pace: [fastest, slowest]
  judged: {most: [best, strongest, best-performing], least: [worst, weakest, poorest, worst-performing]}
  sort: [rank, ranks, ranked, ranking, rankings, sort, sorted, "(order|ordered) (it|that|them|) by", in order, leaderboard, league table]
  direction:
    most: ["descending (order|)", desc, "(from |)(the |)(high|highest|largest|biggest|most|top) (down |)to (the |)(low|lowest|smallest|least|fewest|bottom)", "(highest|largest|biggest) first"]
    least: ["ascending (order|)", asc, "(from |)(the |)(low|lowest|smallest|least|fewest|bottom) (up |)to (the |)(high|highest|largest|biggest|most|top)", "(lowest|smallest) first"]

  # --- Conditions --------------------------------------------------------------------------------------------------
  bound:
    gt: [over, above, "(more|greater|higher|larger|bigger|longer) than", exceed, exceeds, exceeded, exceeding, in excess of, topped, surpassed, beyond, ">"]
    gte: [at least, "(no|not) (less|fewer|lower|smaller) than", "not (below|under)", a minimum of, "(greater|more) than or equal to", at or above, ">=", "≥"]
    lt: [under, below, "(less|fewer|lower|smaller|shorter) than", short of, "<"]
    lte: [at most, up to, "(no|not) (more|greater|higher|larger) than", "not (above|over|exceeding)", a maximum of, less than or equal to, at or below, "<=", "≤"]
  bound_after: {gte: ["(or|and) (more|above|over|higher|greater|up|larger|longer|older)", +], lte: ["(or|and) (less|below|under|lower|fewer|smaller|shorter|younger)"]}
  between: [between, from]
  to: [to, "-", "~", through]
  not: [not, neither, non, except, except for, excluding, exclude, excluded, excludes, excl, excl., ex, ex., barring, minus, without, "w/o", other than, "(apart|aside) from", but not, "(all|everything) but", outside, "not (including|counting)",
    "(leave|leaving|take|taking|filter) out", omit, omitting, ignore, ignoring, "(isn't|aren't|wasn't|weren't|doesn't|don't)", "don't (include|count)", "!=", "<>", "≠"]
  not_after: [excluded, left out, aside, removed]
  # Which end of a journey a place is, and words in the names of dimensions that say the same.
  heading: {to: [to, into, bound for, destined for, going to], from: [from, out of, "originating (in|from)"]}
  end: {to: [destination, arrival, recipient, consignee], from: [origin, departure, sender, pickup]}
  area: [region, area]
  other: [other, others, "(the |)rest (of|)", remaining, else]
  contains: [contain, contains, containing, "(with|has|have) the word", matching]
  name: [name, names, "in (the|its|their) (name|names)"]
  # Units that follow a number, by what they measure. The first of each is how a bundle writes it.
  measured:
    USD: [usd, $, dollar, dollars, bucks, us dollars]
    CNY: [cny, rmb, yuan, ¥]
    EUR: [eur, €, euro, euros]
    GBP: [gbp, £, pound, pounds]
    area: [sqm, sq m, m2, "square (meter|meters|metre|metres)"]
    age: [years old]
    second: [second, seconds, sec, secs]
    minute: [minute, minutes, min, mins]
    hour: [hour, hours, hr, hrs]
    day: [day, days]
    month: [month, months]
    year: [year, years]
    night: [night, nights]
    kg: [kg, kgs, kilo, kilos, kilogram, kilograms]
    tonne: [tonne, tonnes, ton, tons]
    km: [km, kilometer, kilometers, kilometre, kilometres]
    mile: [mile, miles]
    piece: [unit, units, piece, pieces, pcs, times]

  # --- Comparisons and shares --------------------------------------------------------------------------------------
  versus: [vs, vs., v, versus, against, compare, compared, compares, head to head, contrast, comparing, comparison, relative to, "(stack|stacks|stacked) up (against|)", than,
    "(is|was|were|are) (higher|lower|bigger|larger|smaller|greater)", "(higher|lower) (in|for|at)", difference,
    difference between]
  compare:
    year: [yoy, y/y, "year (over|on) year"]
    quarter: [qoq, q/q, "quarter (over|on) quarter"]
    month: [mom, m/m, "month (over|on) month"]
    week: [wow, w/w, "week (over|on) week"]
    day: [dod, "day (over|on) day"]
    previous: ["period (over|on) period", sequential, sequentially]
  growth:
    any: [growth, growth rate, growth rates, change, changes, changed, "(percent|percentage|%) (change|growth)", rate of change, up or down, "(increase|rise|grow) or (decrease|fall|shrink)", delta]
    rise: [grow, grew, grown, growing, increase, increased, increases, rise, rose, risen, gain, gained, "(went|gone|go) up"]
    fall: [drop, dropped, drops, decline, declined, declines, declining, decrease, decreased, fall, fell, fallen, shrank, shrunk, "(went|gone|go) down"]
  absolute: [absolute, in absolute terms]
  share: [share, shares, percent, percentage, percentages, "%", pct, proportion, proportions, fraction, portion, contribution, contributions, mix, "(account|accounts|accounted) for", "(make|makes|made) up",
    contribute, contributes, contributed, "(represent|represents|represented)"]
  of: [of]
  daily_average: ["daily (average|avg|mean)", "(average|avg|mean) daily", "(average|avg) per day", "(per|a|each) day on average", "on average (per|a|each) day", "on an average day"]
  average: [average, avg, mean, on average, averaged]
  cumulative: [cumulative, accumulated, running total]
  present: [now, current, currently, right now, at present, at the moment, presently, latest, on hand]
  held: [on hand] # said only of a balance
  closing: [closing, ending, "(month|quarter|year|period) end", "end of (the |each |)(month|quarter|year|period)"]
  details: [details, detail, "(detail|detailed|underlying|raw|individual) (rows|records|data)", "(rows|records) behind", rows, records, line items]

  # --- Changes to the last request ---------------------------------------------------------------------------------
  instead: [instead, rather, "(switch|change|swap) (it|that|this|) (over|) to", "make (it|that|this)", use, using, try, "i meant", "no,", go with, "(go |)back to"]
  instead_of: [instead of, rather than, in place of]
  replace: [replace, swap, switch, change]
  also: [also, too, as well, add, add in, adding, plus, include, additionally, in addition, throw in, "(pop|chuck|toss|stick) (in|)",  "(bring|put|add) back", back in, back]
  remove: [remove, drop, clear, delete, lose, undo, forget, get rid of, take off, regardless of, "no (longer|more)", no, never mind, skip]
  discard: [remove, drop, lose, get rid of, take off, skip, no]
  filter: [filter, filters, restriction, condition, constraint, limit, threshold]
  time: [period, time period, date range, time range]
  caliber: [caliber, calibre, calibers, definition, version, basis, method, standard]
  level:
    company_standard: [company standard, "(company|official) (caliber|definition)"]
    temporary: ["temporary (caliber|definition)"]

  # --- Talk about AskData itself -----------------------------------------------------------------------------------
  yes: [yes, y, yeah, yep, sure, correct, right, exactly, ok, okay, "that's (it|right)"]
  option: [option, choice]
  define: [mean, means, meaning, meant, define, defined, definition, definitions, explain, formula, "(stand|stands) for", calculated, computed, measured, calculation]
  amount: [amount, amounts, value, money, worth]
  how: [how, "how (is|are|do|does)"]
  help: [help, "what can (i|we) ask (you|) (about|)", "what can you (do|answer|tell me)", "what questions can i ask", "(who|what) are you", "how do (i|you) (use this|work)", examples]
  metrics: [metrics, measures, kpis, indicators]
  remember: [remember, from now on, "(save|keep) (this|that|it) as (my|the) default"]
  means: [means, mean, "(stands|stand) for", "refers to", "=", is]
  says: [by, when i say, if i say, that, ":", ","]
  memory: ["what (do|did|have) you (remember|remembered) (about me|)", "(my|your) (memory|memories|preferences)", "what is remembered"]
  forget: [forget, stop remembering]
  forecast: [forecast, forecasts, forecasted, predict, predicted, prediction, projected, projection, will]
  write: [set, update, delete, insert, modify, edit, truncate, overwrite, erase]
  why: [why, "what caused", how come]
