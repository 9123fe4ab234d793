"""The code under test: counting a vote that was cast on potsherds."""


def ballots(votes: list[str]) -> dict[str, int]:
    """Count the names scratched on the sherds."""
    counts: dict[str, int] = {}
    for vote in votes:
        name = vote.strip().title()
        counts[name] = counts.get(name, 0) + 1
    return counts


def exiled(counts: dict[str, int], quorum: int) -> str | None:
    """The name with the most votes, if enough were cast."""
    if not counts or sum(counts.values()) < quorum:
        return None
    return max(sorted(counts), key=counts.__getitem__)
