"""Which topics head a report, and so are worth an audit's time."""

from itertools import chain, zip_longest

from seedtopics.analysis.findings.sentiment import NEGATIVE, POSITIVE
from seedtopics.report.costs import Costs
from seedtopics.report.findings import Findings


def leading_topics(findings: Findings) -> list[int]:
    """Return every topic's column: the costliest, the commonest complaints, praise and topics, by turns."""
    if not findings.base.effective_size:
        return list(range(len(findings.tags.codebook)))
    costs = Costs(findings)
    costliest = [costs.listed[place] for place in costs.headed(-1)] if costs.rated.any() else []
    rankings = costliest, costs.opinions.commonest(NEGATIVE), costs.opinions.commonest(POSITIVE)
    kinds = [[each.column for each in ranking] for ranking in rankings]
    by_turns = chain.from_iterable(zip_longest(*kinds, findings.order))
    return list(dict.fromkeys(column for column in by_turns if column is not None))
