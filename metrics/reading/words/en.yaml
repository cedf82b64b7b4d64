# English, and the marks that all languages share. `(a|b|)` stands for each of its choices.
# A word that could change a number is never listed under a kind that can be passed over (see spans.py).
# Long lists are in alphabetical order.

# Plural to singular; the first that fits.
inflections:
  - ['people$', person]
  - ['(\bnews|series|species|sis)$', '\1']
  - ['(mov|cook|calor)ies$', '\1ie']
  - ['(?<=\w\w)ies$', y]
  - ['(ss|x|ch|sh|tus|pus|nus|\bbus)es$', '\1']
  - ['(?<=\w\w)(?<![su])s$', '']

# Names of metrics that say what they count.
count_names: ['(?:number|count|no \.|no) of (.+)', '(.+) (?:count|volume)', '(?!.* of )(.+s)']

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
  - [age, aged]
  - [weight, weigh, weighs, weighed, weighing]

words:
  # --- Passed over -------------------------------------------------------------------------------------------------
  # Grammar. A stored value that is spelt like one of these counts only in capitals or beside its dimension.
  glue: ["'", "'(d|m|ve|re|ll)", "'s", "*", "-", ":", "=", a, about, am, an, any, are, as, at, be, been, being, but,
    came, can, come, comes, coming, could, did, do, does, for, from, get, gets, go, goes, going, gone, got, had, has,
    have, having, here, i, if, into, is, "(is|are|was|were|been|be) there", it, made, make, makes, me, of, on, our,
    ours, out, over, should, so, some, that, the, "there( is| are| was| were|'s| been| has been| have been)", they,
    this, through, to, up, us, was, we, went, were, what, when, where, which, who, whose, with, would, you, your, "~"]
  # By where they are harmless (see rules/fillers.py).
  filler:
    anywhere: ["(a|) (quick|small) (favor|favour)", actually, ah, aha, ahh, already, alrighty,
      "(amount|amounts|amounted|come|comes|came|add up|adds up|added up) to", and all that, and stuff,
      "(any chance|by any chance)", anyhow, anything with, anyway, anyways, approx, approximately, as for, "(as|in) a (table|list)",
      "as soon as (possible|you can)", "at your (earliest|) convenience",
      "(attributable|attributed|due|owing|related|relating|linked|tied|assigned|down) to", ballpark, basically,
      "be (grateful|great|helpful|so kind)", because of, "(belong|belongs|belonging) to", bound for, btw, by the way,
      by way of, calculated, caused by, "(chuck|flick|toss|sling|drop|whack|pop|bung|fling|pass|hand) (me|us)",
      "(come|came|coming|comes) (in|out|through|along)", computed, concerning, destined for, did we get to,
      "(do|did|have) (we|they|it) (do|have|get|see|record|log)", "do me a (favor|favour)", do the needful,
      "(do|would) you (know|happen to know|mind)", doing, done, "(done|through) with", em, "(end|ended|ends) up",
      equal to, equals, er, erm, even, exactly, excuse me, fare, fared, faring, finally, first of all, first off,
      first things first, firstly,
      "(for|before|in|ahead of) (the|my|a|our|this) (board|team|) (meeting|call|deck|slides|slide|presentation|review|pack)",
      for me, "for (reference|context|comparison purposes)", "for (the|my) (boss|board|records|reference)", for us,
      frankly, fyi, gosh, hah, haha, happen, happen to, happened, "(help|remind) (me|us)", hit, "(hit|ping) me with",
      hm, hmm, "(hold|holding|holds) up", honestly, however, huh, "(i am|i'm|we are|we're) after", i guess,
      "(i have|i've got|i am in|i'm in|heading into|going into) a (meeting|call)", i mean, i request,
      "i (think|suppose|reckon|believe|wondered|forgot|forget)", "(i|we) (was|were|am|are) wondering", i wonder,
      "(i'd|i would|we'd|we would) (like|love|appreciate)", "if (it is|it's|that is|that's|) (possible|ok|okay)",
      "if you (can|could|would|don't mind|have time|get a chance)", i'm wondering, in terms of,
      "(is|are|was|were) equal to", is enough, is fine, "(is it|would it be) possible", "(is|that is|that's) all",
      "(is|that's|that is) (all|what) (i|we) (need|want)", just curious, "(just|only) after", just the number, kind of,
      kinda, kindly, "(kindly|please|you|pls) share", landed, lastly, let me think, "let (me|us) (know|see|have)",
      let's, lets, "(let's|lets) say", like, literally, lol, look, looked, looking, "(looking|look) good", looks,
      "look(s|ing|ed|) like", manage, "may (i|we) (have|see|get|know|ask)", "may (i|we|you)", maybe, meanwhile, mhm, mm,
      much appreciated, "my boss (is asking|asked|wants)", no rush, no worries, oh, omg,
      "(one|a) (more|last|quick) thing", "(one|a) (sec|second|moment|minute)", ooh, ooo, oops,
      "or (something|whatever)", "originating (in|from)", "out of (curiosity|interest)", perform, performed, performing,
      performs, perhaps, please, "(please|pls|you|just|and|to|me|kindly) (check|view|plot|chart|print|present)", pls,
      plz, possibly, precisely, probably, put, quick one, "(quick|one more|one|a|simple|last|final) question", re,
      reach, reached, really, reckon, recorded, regarding, rightio, righto, roughly, run, "(running|run|ran) at", saw,
      say, see, seen, send, "sent from my (phone|iphone|ipad|mobile|android)", "(shape|shaping|shaped) up",
      "(share|sharing) (with|) (me|us)", side by side, simply, sit, sits, sitting, snapshot of, so far,
      "sorry (to|for) (trouble|bother|disturb|troubling|bothering|disturbing) (you|)", sort of, sorta, specifically,
      stand, "(stand|stands|stood|standing|sit|sits|sitting) at", standing, stands, take, "(take|have) a look",
      "(take|have) a (peek|glance)", tell me about, "(that|this) (would|will) (do|be all|be enough)",
      "(that|which|who) (had|has|have|is|are|was|were)", "(that's|that is|be|good|close) enough", "(the|) thing is",
      "(the|) time frame", the number, though, throw me, thru, thus far, timeframe, totally,
      "(turn|turned|work|worked|pan|panned) out", ugh, uh, uhh, um, umm, update on, via, "(walk|talk|run|take) (me|us) through",
      we saw, what had, "what (i|we) (need|want) is",
      "when(ever|) you (can|get a chance|have a moment|have a minute|have time)", "where (are|were) we", while,
      "while (you're|you are|we're|we are) (at it|here|there)", whoa, whoops,
      "(will|would|should) (suffice|be fine|be good|be great|help|do)", "(wind|wound) up",
      "(with respect|with regard|with regards|in relation|as) to", "would (like|love|appreciate)", wrt, yeah, yep, yet,
      yikes, you know,
      "be (really|very|so|most) grateful", "if (it is|it's|that is|that's) (not too much|no) trouble",
      "for (the|my|our) (weekly|monthly|quarterly|annual) (meeting|review) (i|we) (need|want)",
      "(i am|i'm) (putting together|preparing) (a few|some) slides",
      any idea, "(a|) (dumb|silly|stupid|small|follow up) question", "(just|i'm|i am) checking", "(to|just|you) double check",
      "(my|our) (boss|manager) (wants|needs|would like) to (know|see)", "interested in (seeing|knowing)",
      "(like|need|trying|want|wanted) to understand", "help (me|us) understand"]
    # How a figure came about. A balance does not come about in a period.
    event: [accrue, accrued, achieve, achieved, "(bring|brings|brought|take|took|pull|pulled) in", brought,
      "(do|did|have) (we|they|it) (take|receive)", earn, earned, generate, generated, generates, generating, handle,
      handled, handles, handling, incur, incurred, occurred,
      "(pick|picked|picks|picking|rack|racked|ring|rang|chalk|chalked|clock|clocked) up", receive, received, taken,
      takes, took, "we (receive|received|took)"]
    # About the asking. Not where they tell what befell the rows: "how many did we confirm".
    frame: [advise, analyse, analyze, appreciate, appreciated, "(be|am|are) able to", bring, bring up, calculate,
      clarify, compute, confirm, curious, dear, dig out, dig up, examine, fetch, figure out, find, find out, furnish,
      gather, gathered, gave, given, grab, hang on, hold on, hoping, in a hurry, inform, interested, know, listen,
      "(not|i'm not) sure", prepare, provide, "(pull|pulling|get|put|send) out", put together, putting, remind,
      requesting, revert, shoot, sorry, summarise, summarize, trying, visualize, "(whip|rustle|work|draw) up",
      wondering]
    # Not beside a verb that is said of the rows: "how many came again".
    manner: [again, asap, back, back in, briefly, pronto, quickly, "(real|very|super) (quick|quickly|fast)", right away,
      soon, urgently, well]
    # Only with the asking: "can you show", not "how much stock do we need".
    modal: [able, gonna, gotta, might, must, need, needed, needs, require, required, shall, wanna, want, wanted, can,
      could, should]
    # Only before a name: "the club called A", not "how many members called".
    naming: [based, called, located, named]
  # Fillers that could also qualify a name, as in "urgent tickets" or "revenue from print". There they are unknown.
  aside: [afternoon, analysis, associated, awesome, bit, brilliant, buddy, chart, check, colleague, colleagues, cool,
    data, evening, excellent, fantastic, fast, figure, figures, fine, folks, glance, good, graph, great, guys, handy, hope,
    info, information, interesting, kpi, land, logged, love, lovely, madam, mate, metric, morning, neat, nice, numbers,
    one, ones, overview, peek, perfect, performance, picture, plot, possible, posted, present, print, quick, record,
    report, result, results, sir, situation, stat, statistics, stats, stuff, summary, super, sweet, table, tally, thing,
    tracking, urgent, view, wait, wonderful]
  greeting: [afternoon, awesome, "(best|kind|) regards", brilliant, bye, cheers, cool, "dear (team|all)", evening,
    excellent, fair enough, fantastic, fine, g'day, good, "good (morning|afternoon|evening|day|night)", goodbye, got it,
    gotcha, great, greetings, hello, hey, heya, hi, "(hi|hello|hey) (there|team|all|everyone)", hiya, how are you,
    howdy, "i hope (you are|you're|all is) (doing |)well", i see, interesting, lovely, makes sense,
    "(many thanks|thanks a lot|thanks so much|thank you very much|thank you so much)", morning, much obliged, neat,
    nice, not bad, noted, perfect, sorry for my english, super, sweet, ta, thank you, thanks,
    "(thanks|thank you|cheers) (a ton|a bunch|a million|loads|heaps|again|mate|very much|for (your|the) help|for that)",
    "(thanks|thank you) in advance", "(that's|that is|this is|very) (helpful|useful|clear|good|great)", thx, tia, ty,
    understood, wonderful, yo, "(you're|you are) (the best|a star|a lifesaver)",
    "(👍|👌|🙏|🙂|😊|😀|😄|😁|🎉|👏|👋)"]
  # Greetings only as a clause of their own: not in "orders with no problem".
  remark: ["(all|sounds|that sounds) (good|great)", amazing, apologies, "(good|great|nice) (job|work|one|to know)",
    "happy (monday|friday|new year)", "have a (good|great|nice) (day|evening|weekend|one)",
    "(i |)hope you (had|are having|'re having) a (good|great|nice) (day|week|weekend)", "no (problem|thanks|thank you)",
    "(that|this) (helps|helped|works)", well done, you rock]
  afresh: ["(another|new|next|different|separate|unrelated) (question|topic)",
    "(switching|changing|change of|switch) (gears|topic|topics|subject)", "on (another|a different|a separate) note",
    something else, moving on, start over]
  opener: ["(walk|talk|run|take) (me|us) through"] # its last word is no part of a period
  qualifies: [are, by, for, from, in, is, of, on, via, was, were, with] # what follows may be a qualifier
  pronoun: [us, it, me, who] # also names, in capitals or where a name would stand
  command: [chart, check, plot, present, print, report, view] # may open a question
  copula: [is, are, was, were]
  article: [a, an, the, our, my, their]
  likeness: [like] # after a noun, what follows is only an example
  adjective: [aggregate, available, back, even, inside, name, next, pick up, put, records, repeat, right, rows, running,
    same]
  # Each word could be passed over, but together they say something that no rule knows.
  unknown: ["(go|goes|going|went|gone) (out|through)", "(come|comes|coming|came|is|are|was|were) back",
    "(still|yet|left|there) to go", "and so (on|forth)", "not (just|only|solely|exclusively)", with and without,
    "(yet|still|) to come", coming up, "(get|gets|got|did we get) through", "don't (you|we)", to and from, from and to,
    "(in|into) and out of", why not]
  operator: ["-", "*", "=", out of, over, ":"] # between two metrics, it asks for arithmetic
  minus: ["-"]
  up:
    rise: [up]
    fall: [down]
  lifts: [add, break, bring, count, get, group, look, pull, put, run, send, show, slice, split, sum, tally, total, cut,
    drill, narrow] # these take an "up" of their own
  quote: ["\"", "'"]
  in: [across, among, amongst, during, for, in, inside, out of, over, throughout, within]
  asks: [display, gimme, give, "how (high|big|large)", "how (is|are|was|were|did|does|do|has|have)", how much, how's,
    look up, pull, pull up, show, tell, "what (did|does|do|has|have)", "what (is|are|was|were)", what's, whats,
    by how much]
  many: [how many, "(the |)number of", count, count of, "# of", no. of]
  list: [list, list out, list of, enumerate, name, "(exist|are there|available)"]
  total: [add up, added together, aggregate, all in all, all together, all told, altogether, as a whole,
    "(as|in|) (one|a single) (number|figure|total|sum)", "(added|summed) up", collectively, combined, combined with, grand total, in all, in total,
    lumped together, overall, sum, sum up, summed, together, total, totaled, totalled, totals]
  # Of those, the ones that may add up the groups of a breakdown (see composing/totals.py). "Total fees" does not.
  sums:
    surely: ["(added|lumped) together", "(added|summed) up", "(as|in|) (one|a single) (number|figure|total|sum)",
      collectively, combined, grand total]
    perhaps: [add up, all in all, all together, all told, altogether, as a whole, in all, in total, sum up, summed,
      together]
    last: [aggregate, overall, sum, total, totaled, totalled] # only in "by city, with a total" and "sum of every"
  only: [alone, exclusively, "filter(ed|) by", "(focus|zoom in) on", just, keep,
    "(limit|limited|restrict|restricted|narrow|narrowed|filter|filtered) (it|that|this|) (down|) (to|on|for)",
    "(narrow|zoom) (in|down)", nothing but, only, purely, solely, "stick (to|with)",
    "with (only|just|nothing but)", "(who|that|which) (only had|only have|had only|have only)"]
  about: [and what of, ditto, do the same, how about, likewise, repeat, "same (again|period|view)",
    "(the |)same (thing|question|again|view|but|for|)", what about, "what if (we|i) (look at|do|use)", what of]
  so: [alright, and, but, next, now, ok, okay, right, then]
  refers: ["(did it|does it|did they|do they) (have|get|make|do)", "(for|in|at) it", its, "of (these|those|them|that|which)",
    "(out of|within|from) (that|those|these)", their, them, there, these, those, for that]
  # These ask for a part of the last figure.
  among: ["of (these|those|them|that|which)", "(out of|within) (that|those|these)"]
  points: [that, the same, these, this, those, for that] # before a dimension, at the value under discussion
  # The period under discussion, if it is one such unit.
  same_period:
    any: ["(that|the same|same) (period|time|time frame|timeframe)"]
    day: ["(that|the same|same) day"]
    week: ["(that|the same|same) week"]
    month: ["(that|the same|same) month"]
    quarter: ["(that|the same|same) quarter"]
    year: ["(that|the same|same) year"]

  # --- Passed over, except in the places that rules/doubts.py names ------------------------------------------------
  departs: [done, go, goes, going]
  withdraws: ["(done|through) with", "(pull|pulling|get|put|send) out", pull]
  towards: [down to, going to, into, to, "~"]
  stirs: ["(pick|picked|picks|picking) up", "(hold|holding|holds) up"]
  collects: ["(pick|picked|picks|picking) up"]
  alike: [equal to, over, "(the |)same"]
  even: [even]
  spans: [over] # a period, but in "fees over A" perhaps a ratio
  time_of_day: [afternoon, evening, morning]
  infinitive: [to]
  particle: [done, out, over]
  denies: ["(isn't|aren't|wasn't|weren't|doesn't)"] # may only open a question
  objects: [no] # to the last reply, where a sentence of its own follows
  intervenes: [i, it, that, this, we] # after a "not", what follows is no longer its object
  the_answer: [it, that, this]
  that_is: ["that (is|was)"]
  exclaims: [wow] # unless it is spelt as the abbreviation
  seeks:
    who: [what had, which, who, whose, "(which|who) (had|has|have|is|are|was|were)"]
    where: [where]
    when: [when]
  progress: [did we get to, done, made, make, makes, achieve, achieved, doing, hit,
    "how (is|are|was|were|did|does|do|has|have)", how's, "(looking|look) good", reach, reached, tracking,
    "where (are|were) we"] # said of a target, it asks how much was met
  # What tells those places.
  modal: ["'s", can, could, got, gotta, had, has, have, must, need, needs, really, should, to]
  obliges: [can, could, gotta, must, should, to]
  auxiliary: [are, did, do, does, has, have, is, was, were]
  inverted: ["(do|did|have) (we|they|it) (do|have|get|take|receive|see|record|log)", "(is|are|was|were) there"]
  addressed: [you]
  speaker: [i, they, we]
  verb: [be, came, come, comes, coming, "(come|came|coming|comes) (in|out|through|along)", do, doing, done, get, gets, go,
    goes, going, gone, got, looking, "(looking|look) good", made, make, makes, performing, put, run, send, take]
  request: [check, display, find, give, grab, "(help|remind) (me|us)", know, look, me, please, provide, pull, pull up,
    see, show, "(take|have) a look", tell, you]
  owns: ["'", "'s"]
  standing: [at, "(come|came|coming|comes) (in|out)", "(end|ended|ends) up", land, landed,
    "(running|run|ran) at", sit, sits, sitting, stand, standing, stands,
    "(stand|stands|stood|standing|sit|sits|sitting) at"]

  # --- Lists -------------------------------------------------------------------------------------------------------
  pause: ["(", ")", "|", "!", ",", ".", ":", ";", "?", "[", "]"]
  and: [and, "&", as well as, along with, together with, combined with, plus]
  # How a word sets one thing with another (see joining.py). A follow-up that only `perhaps` adds a metric is asked back.
  joins:
    with: ["&", along with, as well as, combined with, together with]
    beside: ["(alongside|beside|next to) (it|that|this|them|those|)", on the side, side by side with]
    abreast: [side by side, "in (one|a single|the same) table"]
    together: [together]
    perhaps: [both, "(bring|pull) in", "for (reference|context|comparison purposes)", keep, meanwhile,
      "while (you're|you are|we're|we are) (at it|here|there)", with]
  summed: [added together, combined, combined with, summed, together]
  cross: [×]
  or: [or, nor, "/", "+", and/or]
  both: [both, either]
  jointly: [both]
  solely: ["with (only|just|nothing but)", "(who|that|which) (only had|only have|had only|have only)"]
  all: [across all, "all (of|) (the|our|)", any, "(as a|for the|across the|the) (company|business|group)", company wide,
    companywide, entire, everyone, everything, everywhere, globally, nationwide,
    "(the |)(whole|entire) (company|business)", whole, worldwide]
  everywhere: [worldwide, globally, nationwide, everywhere, company-wide, companywide, "(the |)(whole|entire) company"]

  # --- Breakdowns --------------------------------------------------------------------------------------------------
  by: [by, across,
    "(grouped|group|split|broken down|broken out|breakdown|sliced|segmented|divided up|bucketed) (by|per|into)",
    according to, based on, under]
  each: [each, every, per, "each (one |)of", individual, by each, "(for|in|of|from) (each|every)"]
  every: [across, every, "(for|in|of|from) every"] # may mean all of them together
  each_of: ["each (one |)of"]
  apart: [separately, "(a|one) (row|line|figure|number) (each|for each|per)", "on (its|their) own", respectively,
    individually, separate, one by one, apart]
  split: [break, "break (it|that|this|them|) (down|out|up)", breakdown, broken down, "(cut|segment) (it|that|this)",
    distribution, drill down, drill into, group, grouped, slice, split, "split (it|that|this|them|) (up|out)"]
  down: [down, out]
  wise: [wise]
  which: [which, what]
  unit:
    day: [day, days, date, dates, single day]
    week: [week, weeks]
    month: [month, months]
    quarter: [quarter, quarters]
    year: [year, years]
  periodic:
    day: [daily, day by day, day to day, on a daily basis]
    week: [weekly, week by week, week to week, on a weekly basis]
    month: [monthly, month by month, month to month, on a monthly basis]
    quarter: [quarterly, quarter by quarter, on a quarterly basis]
    year: [yearly, annually, annual, year by year, "on (a yearly|an annual) basis"]
  trend: [trend, trends, trended, trending, over time, time series, trend line]

  # --- Rankings ----------------------------------------------------------------------------------------------------
  top:
    most: [top, leading]
    least: [bottom]
  extreme:
    most: [biggest, fastest, greatest, highest, largest, leads, led, longest, max, maximum, most,
      "(number one|no. 1|#1)", peak, peaked, "(ranks|ranked|rank|came|comes) first", top-performing]
    least: [fewest, least, lowest, min, minimum, "(ranks|ranked|rank|came|comes) last", shortest, slowest, smallest]
  extremum: [max, maximum, min, minimum]
  pace:
    fast: [fastest]
    slow: [slowest]
  judged:
    most: [best, strongest, best-performing]
    least: [worst, weakest, poorest, worst-performing]
  sort: [in order, leaderboard, league table, "(order|ordered) (it|that|them|) by", rank, ranked, ranking, rankings,
    ranks, sort, sorted]
  direction:
    most: ["descending (order|)", desc,
      "(from |)(the |)(high|highest|largest|biggest|most|top) (down |)to (the |)(low|lowest|smallest|least|fewest|bottom)",
      "(highest|largest|biggest) first"]
    least: ["ascending (order|)", asc,
      "(from |)(the |)(low|lowest|smallest|least|fewest|bottom) (up |)to (the |)(high|highest|largest|biggest|most|top)",
      "(lowest|smallest) first"]

  # --- Conditions --------------------------------------------------------------------------------------------------
  bound:
    gt: [">", above, beyond, cleared, exceed, exceeded, exceeding, exceeds, in excess of, "running (above|over)",
      "(more|greater|higher|larger|bigger|longer) than", over, surpassed, topped]
    gte: [at least, "(no|not) (less|fewer|lower|smaller) than", "not (below|under)", a minimum of,
      "(greater|more) than or equal to", at or above, ">=", "≥"]
    lt: [under, below, "(less|fewer|lower|smaller|shorter) than", "running (below|under)", short of, "<"]
    lte: ["<=", a maximum of, at most, at or below, less than or equal to, "(no|not) (more|greater|higher|larger) than",
      "not (above|over|exceeding)", up to, "≤"]
  crosses: [above, below, beyond, under] # after a verb of change, the number is a level
  attains: [achieve, achieved, hit, out of, reach, reached] # may test groups against a metric
  meets: # said of a target
    gte: [achieve, achieved, hit, made, meet, meeting, met, reach, reached,
      "(tracking|doing|performing) (against|vs|versus)"]
    gt: [beat, beating, beats]
    lt: ["(did not|didn't|has not|hasn't|have not|haven't|failed to) (hit|meet|met|reach|reached|achieve|achieved|make)",
      "(fell|fall|falls) short of", miss, missed, missing]
  bound_after:
    gte: ["(or|and) (more|above|over|higher|greater|up|larger|longer|older)", "+"]
    lte: ["(or|and) (less|below|under|lower|fewer|smaller|shorter|younger)"]
  exactly: [":", "=", are, at, "(equal to|equals)", exactly, is, "(is|are|was|were) equal to", of, precisely, was, were]
  within: [within]
  between: [inclusive, between, from]
  # Before a period these may mean "during", unless its end is named.
  throughout:
    during: [through, thru]
    end: [end]
  to: [to, "-", "~", through]
  not: ["!=", "<>", "(all|everything|anything|anywhere|anyone) but",
    "(apart|aside) from", barring, but not, "don't (include|count)", ex, ex.,
    except, except for, excl, excl., exclude, excluded, excludes, excluding, ignore, ignoring,
    "(isn't|aren't|wasn't|weren't|doesn't|don't)", "(leave|leaving|take|taking|filter) out", minus, neither, non, not,
    "not (including|counting)", omit, omitting, other than, outside, w/o, without, "≠"]
  subtracts: [minus]
  excepts: ["(apart|aside) from", barring, but not, except, other than] # after an exclusion, it may keep a part of it
  prefix: [non] # denies only the word that it is set before
  not_after: [excluded, left out, aside, removed, "(taken|filtered|stripped) out", "(set|put|left) aside"]
  having: [with, had, has, have, having, "(that|which|who) (had|has|have)"]
  but: [but] # may mean "except"
  removing: [keep, keeping, leave, leaving, filter, set, setting, strip, take, taking] # take A out; leaving A aside
  dismissive: [out, gone] # after a value, it may or may not exclude it
  # Which end of a journey a place is, and words in the names of dimensions that say the same.
  heading:
    to: [to, into, bound for, destined for, going to]
    from: [from, out of, "originating (in|from)"]
  end:
    to: [destination, arrival, recipient, consignee]
    from: [origin, departure, sender, pickup]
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
  versus: [against, compare, compared, compares, comparing, comparison, contrast, difference, difference between,
    head to head, "(higher|lower) (in|for|at)", "(is|was|were|are) (higher|lower|bigger|larger|smaller|greater)",
    relative to, "(stack|stacks|stacked) up (against|)", than, v, versus, vs, vs.,
    "(tracking|doing|performing) (against|vs|versus)", "(percent|percentage|%) difference (between|)"]
  compare:
    year: [yoy, y/y, "year (over|on) year"]
    quarter: [qoq, q/q, "quarter (over|on) quarter"]
    month: [mom, m/m, "month (over|on) month"]
    week: [wow, w/w, "week (over|on) week"]
    day: [dod, "day (over|on) day"]
    previous: ["period (over|on) period", sequential, sequentially]
  # What follows is the other side.
  against: [against, relative to, than, to, "(tracking|doing|performing) (against|vs|versus)", v, versus, vs, vs., with]
  baseline: [from, on, over] # "grew from last year"
  outdoes: ["(higher|greater|bigger|larger|more|lower|smaller|less|fewer) than"] # a period
  growth:
    any: [change, changed, changes, delta, growth, growth rate, growth rates,
      "(increase|rise|grow) or (decrease|fall|shrink)", "(percent|percentage|%) (change|growth)", rate of change,
      up or down, higher or lower]
    rise: [gain, gained, grew, grow, growing, grown, increase, increased, increases, rise, risen, rose,
      "(went|gone|go|goes|going) up", increasing, rising, "(percent|percentage|%) (gain|increase|rise)"]
    fall: [decline, declined, declines, declining, decrease, decreased, drop, dropped, drops, fall, fallen, fell,
      shrank, shrunk, "(went|gone|go|goes|going) down", dropping, falling,
      "(percent|percentage|%) (decline|decrease|drop|fall)"]
  comparative: [higher, lower, bigger, larger, smaller, greater, more, fewer]
  absolute: [absolute, in absolute terms]
  share: ["%", "(account|accounts|accounted) for", contribute, contributed, contributes, contribution, contributions,
    fraction, "(make|makes|made) up", mix, pct, percent, percentage, percentages, portion, proportion, proportions,
    "(represent|represents|represented)", "out of (the |)total", share, shares]
  percent: ["%", pct, percent, percentage] # of a change, it is no share
  of: [of]
  part: [are, from, is, was, were] # after "what share", it leads the part
  contributes: [contribute, contributed, contributes] # after "how much" and a metric, it is no share
  daily_average: ["daily (average|avg|mean)", "(average|avg|mean) daily", "(average|avg) per day",
    "(per|a|each) day on average", "on average (per|a|each) day", on an average day]
  average: [average, avg, mean, on average, averaged]
  cumulative: [cumulative, accumulated, running total]
  present: [at present, at the moment, current, currently, latest, now, on hand, presently, right now]
  held: [on hand] # said only of a balance
  closing: [closing, ending, "(month|quarter|year|period) end", "end of (the |each |)(month|quarter|year|period)"]
  details: [details, detail, "(detail|detailed|underlying|raw|individual) (rows|records|data)", "(rows|records) behind",
    rows, records, line items]

  # --- Changes to the last request ---------------------------------------------------------------------------------
  instead: ["(go |)back to", go with, i mean, "i (meant|said)", instead, "make (it|that|this)", "no,", rather,
    "(switch|change|swap) (it|that|this|) (over|) to", try, use, using]
  # These may put the last request right, or only be polite.
  corrects: [actually, is enough, oops, should, sorry, wait, wanted, "what (i|we) (need|want) is", whoops]
  instead_of: [instead of, rather than, in place of]
  rolls_up: ["roll (it|that|this|them|) up (to|into|by)"]
  widens: ["(widen|broaden|extend|expand) (it|that|this|) to"]
  replace: [replace, swap, switch, change]
  also: [add, add in, adding, additionally, also, as well, back, back in, "(bring|put|add) back", in addition, include,
    plus, "(pop|chuck|toss|stick) (in|)", throw in, too]
  counted_in: [include]
  remove: [clear, delete, drop, forget, get rid of, lose, never mind, no, "no (longer|more)", regardless of, remove,
    skip, take off, undo]
  discard: [remove, drop, lose, get rid of, take off, skip, no]
  filter: [filter, filters, restriction, condition, constraint, limit, threshold]
  time: [period, time period, date range, time range]
  caliber: [caliber, calibre, calibers, definition, version, basis, method, standard]
  level:
    company_standard: [company standard, "(company|official) (caliber|definition)"]
    temporary: ["temporary (caliber|definition)"]

  # --- Talk about AskData itself -----------------------------------------------------------------------------------
  yes: [correct, exactly, ok, okay, right, sure, "that's (it|right)", y, yeah, yep, yes]
  option: [option, choice]
  define: [calculated, calculation, computed, define, defined, definition, definitions, explain, formula, mean, meaning,
    means, meant, measured, "(stand|stands) for"]
  amount: [amount, amounts, value, money, worth]
  how: [how, "how (is|are|do|does)", how's, "how (was|were|did|has|have)"]
  help: [help, "what can (i|we) ask (you|) (about|)", "what can you (do|answer|tell me)", what questions can i ask,
    "(who|what) are you", "how do (i|you) (use this|work)", examples]
  metrics: [metrics, measures, kpis, indicators]
  remember: [remember, from now on, "(save|keep) (this|that|it) as (my|the) default"]
  means: [means, mean, "(stands|stand) for", refers to, "=", is]
  says: [by, when i say, if i say, that, ":", ","]
  memory: ["what (do|did|have) you (remember|remembered) (about me|)", "(my|your) (memory|memories|preferences)",
    what is remembered]
  forget: [forget, stop remembering]
  forecast: [forecast, forecasted, forecasts, predict, predicted, prediction, projected, projection, will]
  prospect: [gonna] # a forecast, where it is left unread and the period is not over
  write: [delete, edit, erase, insert, modify, overwrite, set, truncate, update]

# Known only in a question about why a figure changed. A `reason` asks that only beside a word for the change.
why_words:
  why: [why, how come, "what (caused|causes|is causing|drove|drives|is driving|explains|accounts for|led to|made)",
    "what('s| is| was| lies) (behind|driving|causing)", "root (cause|causes)", "(attribute|attribution)"]
  reason: [reason, reasons, cause, causes, driver, drivers, explain, what happened]
  moved:
    rise: [climb, climbed, climbing, high, higher, increasing, jump, jumped, rising, "(shoot|shot) up", soar, soared,
      spike, spiked, surge, surged, up, "(went|gone|go|going) up"]
    fall: [collapse, collapsed, crash, crashed, decreasing, dip, dipped, down, dropping, falling, low, lower, plummet,
      plummeted, plunge, plunged, shrink, shrinking, sink, sank, slide, slip, slipped, slump, slumped, tank, tanked,
      "(went|gone|go|going) down"]
    any: [changing, different, move, moved, movement, shift, shifted, swing]
  than:
    rise: ["(higher|more|greater|bigger) than", above, "up (on|from)"]
    fall: ["(lower|less|fewer|smaller) than", below, "down (on|from)"]
  stress: [a lot, behind, dramatically, main, much, sharp, sharply, significantly, "so (much|)", steep, steeply, sudden,
    suddenly, very]

# Questions for the skills, as patterns over the whole normalised text. The `subject` must be one metric, or a table or
# column, and nothing else. A `figure` is a question of its own.
inquiries:
  explain:
    - "(?:explain |tell me |show me )?how (?:is |are |was |do (?:we|you) |does one )?(?P<subject>.+?)(?: is| are)? (?:calculated|computed|measured|worked out|derived|counted|built)"
    - "how (?:do (?:we|you|i)|to) (?:calculate|compute|measure|work out|derive) (?P<subject>.+)"
    - "(?:explain|check|verify|audit) (?:the )?(?:calib(?:er|re)s?|calculation|definition) (?:of|for) (?P<subject>.+)"
    - "(?:what is |what's |what are |show )?(?:the )?(?:calib(?:er|re)s?|calib(?:er|re) report|calculation|logic) (?:of|for|behind) (?P<subject>.+)"
    - "(?:explain )?(?P<subject>.+?)(?:'s)? calib(?:er|re) report"
    - "explain (?P<subject>.+?)(?:'s calib(?:er|re))?"
  includes:
    - "(?:does|do) (?P<subject>.+?) (?:also |still )?(?:include|exclude|count|cover|contain|leave out|filter out) (?P<topic>.+)"
    - "(?:is|are) (?P<topic>.+?) (?:(?:included|counted) (?:in|towards?)|(?:excluded|left out) (?:from|of)|part of) (?P<subject>.+)"
  with_caliber:
    - "(?P<figure>.+?)[,.;?]? (?:and |with |plus )?(?:also )?(?:explain |tell me )?how (?:is (?:it|that|this)|(?:it|that) is|it's|are they) (?:calculated|computed|measured|defined|worked out)"
    - "(?P<figure>.+?)[,.;?]? (?:and|with|plus) (?:explain |what is |what's )?(?:its|their|the) (?:calib(?:er|re)s?|definition)"
  trace:
    - "(?:show |what is |what's |trace )?(?:me )?(?:the )?lineage (?:of|for) (?P<subject>.+)"
    - "(?P<subject>.+?)(?:'s)? lineage"
    - "trace (?P<subject>.+)"
  upstream:
    - "where does (?P<subject>.+?) come from"
    - "what feeds (?:into )?(?P<subject>.+)"
    - "(?:show |what is |what's )?(?:the )?upstream (?:of|from) (?P<subject>.+)"
  downstream:
    - "where (?:is (?P<subject>.+?) used)"
    - "what (?:uses|reads|depends on) (?P<subject>.+)"
    - "(?:show |what is |what's )?(?:the )?downstream (?:of|from) (?P<subject>.+)"
  impact:
    - "(?:what is |what's |what would be |show )?(?:the )?impact of (?:a change to|changing|dropping|removing|renaming) (?:the (?:calib(?:er|re)|definition) of )?(?P<subject>.+)"
    - "(?:what|who)(?:'s| is| would| will| would be| will be)? (?:breaks?|affected|happens?) if (?:i|we) (?:change|drop|remove|rename|delete) (?:the (?:calib(?:er|re)|definition) of )?(?P<subject>.+)"
    - "(?:what|who)(?:'s| is| would| will| would be| will be)? (?:breaks?|affected|happens?) if (?P<subject>.+?) (?:changes|is (?:changed|dropped|removed|renamed))"
    - "impact analysis (?:of|for) (?P<subject>.+)"
  courtesy: ["^(?:(?:hi|hello|please|can you|could you)[, ]+)+", "(?:,? please|,? thanks|[?.! ])+$"]
  stored: ["^(?:the )?(?:table|column|field|view) ", " (?:table|column|field|view)$", "`"]
  # How a definition says what it counts. These find `what` in one of its clauses.
  counts: ["(?<!not )\\b(?:including|includes|counting) (?P<what>.+)", "^(?P<what>.+?)(?: is| are)?(?<! not) (?:included|counted)$"]
  omits:
    - "\\b(?:excluding|excludes|without|except|not including|not counting|leaves out|does not include) (?P<what>.+)"
    - "^(?P<what>.+?)(?: is| are)? (?:left out|excluded|not included|not counted)$"
  deduplicates: ["\\b(?:de-?dup|duplicate|distinct|unique|latest version|counted once)"]
  people: ["\\b(?:user|member|customer|client)s?\\b"]
  # In a column's name or comment, these say nothing of what a filter on it is about.
  generic: ["\\b(?:is|has|flag|type|status|state|code|id|kind|ind|yn)\\b"]
  # Questions for the documents. `rules` names them, and `asks_rules` wants them even where a metric is named too.
  rules: ["\\b(?:polic(?:y|ies)|procedures?|guidelines?|handbooks?|manuals?|playbooks?|regulations?|sops?|(?:the|our) rules?|rules? (?:for|on|about)|how (?:do|can) i)\\b"]
  asks_rules:
    - "\\b(?:polic(?:y|ies)|procedures?|guidelines?|handbook|manual|playbook|regulations?|sop|rules?|documents?|docs) (?:says?|requires?|states?|allows?|recommends?|tells?|prescribes?)\\b"
    - "^(?:what(?:'s| is| are)|show(?: me)?|tell me|explain|is there) (?:the |our |an? )?(?:(?!(?:under|by|per|for|with|of|from|in|after|before|since)\\b)\\S+ ){0,3}(?:polic(?:y|ies)|procedures?|guidelines?|rules?|process)(?: (?:on|for|about|regarding|when|if|at)\\b|[?. ]*$)"
    - "^(?:the|our) (?:\\S+ ){1,2}policy[?. ]*$"
    - "\\bwhat (?:(?:should|must) (?:we|i|be) do(?:ne)?|(?:do|are) we (?:have|need|supposed) to do)\\b"
    - "^(?:is|was) (?:it|that|this)(?: level| rate| figure| number)? (?:too )?(?:high|low|normal|acceptable|ok|okay|good|bad|a problem)[?. ]*$"
    - "^what (?:is an? (?:normal|acceptable|healthy|good) |(?:\\S+ ){1,3}(?:is|counts as) (?:too high|too low|normal|acceptable)[?. ]*$)"
  search_documents: ["(?i)^search (?:the |our )?documents(?: ?:| for) *"]
  # How people ask what is allowed or required, where they do not name the rules.
  entitlement:
    - "\\b(?:(?:can|may|must|should|do|will|am) i|(?:can|may|must|should) we(?! see| get)|how (?:to|long|soon|often)|who (?:approves|signs|handles|is responsible)|how many (?:working |business )?(?:days|hours|weeks) (?!did|were|was|had))\\b"
    - "\\b(?:allowed|entitled|eligible|permitted|required|allowance|deadline|limit|threshold|window)\\b"
  figure: ["\\b(?:how (?:many|much)|number of|count|total|sum|average|rates?|ratio|share|percentage|amount|trend|growth|top|highest|lowest|most)\\b"]
  breaches: ["\\b(?:which|list|how many) (?:\\S+ ){1,3}(?:violat\\w+|breach\\w*|broke|break)\\b"]  # records, not rules
  # What happened, which no rule can tell, even where the question has a word such as "limit" or "eligible".
  records:
    - "\\b(?:which|how many) (?:(?!(?:is|are|be|can|may|must|should|do|does|if|when)\\b)\\S+ ){1,3}(?:were|was|did|had|exceeded|went|got|took)\\b"
    - "^list\\b(?!.*\\b(?:polic(?:y|ies)|rules|steps|requirements|conditions)\\b)"
    - "^(?:is|was) (?:it|that|this) (?:with|without|for|including|excluding|net of)\\b"
  time_allowed: ["\\bhow many (?:working |business )?(?:days|hours|weeks)\\b"]
  follows_up: ["^(?:(?:and |but )?(?:what about|how about|what if)|(?:and|but)(?! (?:wh\\w+|how|is|are|do|does|can|show)\\b))(?: \\S+){1,6}[?. ]*$"]
  scene: ["\\b(?:i|my|we|he|she|they|a|an|someone)\\b"]
  own_records: ["\\b(?:(?:did|do|have) we|we (?:have|had)|our)\\b"]
  narrowing: ["\\b(?:(?:what|how) about|only|just|exclud\\w+|without|except|instead|(?:can|could|may) (?:i|we|you) (?:also )?(?:see|get|have|view|look|limit|filter|split|break|show|make|leave|drop))\\b"]
  # What tells the parts of a question apart. `clause_break` is tried on the text as it was typed.
  clause_break: ["(?i)\\s+(?=(?:and|then|also|plus) (?:then |also )?(?:what|how|who|when|which|is|are|does|do|should|must|can|tell|according|whether)\\b|and (?:the|our) (?:\\S+ ){1,2}policy[?. ]*$)"]
  connective: ["(?i)^(?:(?:and|then|also|plus|so)\\b[, ]*)+"]
  question: ["^(?:whether|what|how|who|when|where|which|why|is|are|was|were|does|do|did|should|must|can|may|am|show|tell|explain|give)\\b", "^(?:according to|under|per|given|at|if) .*\\b(?:what|how|who)\\b"]
  lead_in: ["^(?:if|when|according to|under|per|given|based on|at (?:that|this))\\b"]
  of_result: ["^(?:if|when|given|at) (?:it|that|this|so)\\b", "^(?:according to|under|per|based on) (?:the |our )?(?:company )?(?:policy|rules|handbook)$"]
  points_back: ["\\b(?:that|this|those|these|such an?) (?:level|rate|figure|number|amount|result|value)s?\\b", "^(?:is|was) (?:it|that|this) "]
  # These point back within one message, but are too weak to bring back an earlier turn's figures.
  may_point_back: ["\\b(?:it|that|this|those|then|there)\\b", "\\b(?:do|done|say|require)[?. ]*$"]
  # One clause that wants a figure held against the rules.
  against_rules:
    - "(?:is|was|does|did|has) (?P<figure>.+?) (?:within|above|over|below|exceed(?:ed)?|breach(?:ed)?|break|meet|in line with|comply with) (?:the |our )?(?:company )?(?:policy|rules|guidelines)(?:'s)?(?: limit| threshold| target)?"
    - "(?:is|was) (?P<figure>.+?) (?:too high|too low|normal|acceptable)"
    - "what (?:does (?:the|our) policy say(?: to do)?|should we do) (?:about|at|for|given) (?P<figure>.+)"
  # These say that the documents are wanted, and nothing of what to look for.
  asking_words: ["\\b(?:according to|polic(?:y|ies)|procedures?|guidelines?|rules?|documents?|handbook|says?|should|must|do|done|(?:that|this) (?:level|figure|number|result|case|situation))\\b"]

# Asking for a kind of chart, as patterns. `before` and `after` are the words that may run up to the kind and follow it;
# with `not` among the former, the kind is the one that is not wanted.
charts:
  figure: ['\b(?:number|kpi) (?:card|tile)s?\b', '\bas a (?:big number|kpi|card)\b']
  line: ['\bline[ -]?(?:chart|graph|plot)s?\b', '\b(?:as|(?:switch|change|turn)(?: it| back)? (?:in)?to) (?:a line|lines|a curve)(?=$|[,.?!]| instead| please)']
  bars: ['\b(?:horizontal |vertical |grouped )?(?:bar|column)[ -]?(?:chart|graph|plot)s?\b', '(?:\bas|^use|\b(?:switch|change|turn)(?: it| back)? (?:in)?to) bars(?=$|[,.?!]| instead| please)']
  stacked: ['\b(?:as )?stacked (?:(?:bar|column)s?(?: (?:chart|graph)s?)?|charts?|graphs?)\b', '\bstack (?:it|them|the bars)\b', '^stacked(?=$|[,.?!]| instead| please)']
  share: ['\b(?:pie|donut|doughnut|ring)[ -]?(?:chart|graph)s?\b', '\b(?:as|to|into|make it) a (?:pie|donut|doughnut)(?=$|[,.?!]| instead| please)']
  waterfall: ['\b(?:waterfall|bridge) (?:chart|graph)s?\b', '\b(?:as|to|into|make it) a waterfall\b']
  table:
    - '\b(?:as|in|into) (?:a table|table form(?:at)?)(?=$|[,.?!]| instead| please| only)'
    - '(?:^|(?<=, ))(?:(?:show|give) (?:me )?)?(?:(?:just|only) (?:show |give )?(?:me )?(?:the |a )?table|(?:the )?table (?:only|view)|(?:switch|back) to (?:the |a )?table|(?:the|a) table)(?=$|[,.?!]| instead| please)'
    - '\b(?:no|without (?:a|the)|(?:hide|remove|drop) the) (?:chart|graph)s?\b'
  other: ['\b(?:scatter|radar|bubble|funnel|area|box|sankey|gantt|gauge) ?(?:chart|graph|plot|diagram)s?\b', '\b(?:as|on|in) an? (?:heat ?map|tree ?map|histogram|map)\b']
  any: ['\b(?:chart|plot|graph|draw|visuali[sz]e) (?:it|that|this|them)(?=$|[,.?!]| please)', '\b(?:as|in|on|with) a (?:chart|graph)\b', '^(?:show (?:me )?(?:the|a)|draw a) (?:chart|graph)(?=$|[,.?!]| please| again)']
  before: ['\b(?:an?|the|as|in|into|on|to|with|using|use|and|then|now|please|it|that|this|them|me|show|shown|draw|drawn|plot|plotted|display|make|turn|put|switch|change|convert|back|try|give|prefer)\b']
  not: ['\b(?:not|no|instead of|rather than|don''t (?:use|want))\b']
  after: ['\b(?:instead(?! of)|please|of|showing|for)\b']
