"""From a table to a trained model. pandas is slow to import, so the rest loads on first use."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gdcore.tables.fitting.fitted import Fitted
    from gdcore.tables.fitting.prepared import Prepared


def prepare(
    table: Any,
    target: str,
    *,
    positive: Any = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
    categories: Sequence[str] = (),
    test_size: float = 0.2,
    seed: int = 0,
) -> "Prepared":
    """Split, clean, encode and standardise a table. Print the result to see what was done."""
    from gdcore.tables.fitting.prepared import Prepared

    lists = {"keep": keep, "drop": drop, "categories": categories}
    return Prepared(table, target, positive, lists, test_size, seed)


def fit(data: "Prepared", penalty: float | None = None) -> "Fitted":
    """Minimise the mean loss + `penalty` × Σ w². By default, cross-validation sets the penalty."""
    from threadpoolctl import threadpool_limits

    from gdcore.tables.fitting.fitted import Fitted

    # On a busy machine, threads wait for each other. And the verdict says more than any warning.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return Fitted(data, penalty)
