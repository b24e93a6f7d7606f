"""Telling which of a later file's respondents an earlier file has already: by their id, or else by their answers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

NEW = -1
# Two people seldom write the same text of this many characters.
DISTINCTIVE = 30
_STEADY = 0.9
_MOST_CATEGORIES, _MOST_PATTERNS = 20, 50
# With this part of an earlier file found again, the later one is taken to have all of it.
_NEARLY_ALL = 0.7


def earlier_rows(new: pd.DataFrame, old: pd.DataFrame, texts: Sequence[str], id: str | None) -> np.ndarray:
    """Return each new row's place among the old ones, or `NEW`. Both have the same columns, and no weights."""
    if id:
        pairs = _pairs(*(each[id][each[id] != ""].drop_duplicates(keep=False) for each in (new, old)))
        if len(pairs[0]):
            new, old = new.drop(columns=id), old.drop(columns=id)
            # Some exports number their rows from 1 each time, and a panel keeps its ids.
            if _are_the_same_answers(new, old, pairs, texts):
                return _places(len(new), pairs)
    anchors = _anchors(new, old)
    if len(anchors[0]):
        steady = (new.loc[anchors[0]].to_numpy() == old.loc[anchors[1]].to_numpy()).mean(axis=0) >= _STEADY
        steady |= new.columns.isin(texts)
        new, old = new.loc[:, steady], old.loc[:, steady]
    new, old = _without_rewording(new, old)
    near = old.loc[_stretch(anchors[1], old.index)] if len(anchors[0]) else old
    alike = _pairs(_numbered(new.drop(anchors[0])), _numbered(near.drop(anchors[1])))
    if not len(anchors[0]) and not _is_beyond_chance(new, old, alike):
        return np.full(len(new), NEW)
    pairs = np.hstack([anchors, alike])
    if len(pairs[0]) >= _NEARLY_ALL * len(old):
        pairs = np.hstack([pairs, _with_blanks_filled(new.drop(pairs[0]), old.drop(pairs[1]))])
    return _places(len(new), pairs)


def _pairs(new: pd.Series, old: pd.Series) -> np.ndarray:
    """Return the labels of the rows that have the same value, as (2, pairs). Each side's values are distinct."""
    places = pd.Index(old).get_indexer(new)
    return np.array([new.index[places >= 0], old.index[places[places >= 0]]], dtype=int)


def _places(rows: int, pairs: np.ndarray) -> np.ndarray:
    places = np.full(rows, NEW)
    places[pairs[0]] = pairs[1]
    return places


def _are_the_same_answers(new: pd.DataFrame, old: pd.DataFrame, pairs: np.ndarray, texts: Sequence[str]) -> bool:
    """Return whether paired rows agree far more than strangers would, in their texts and in half of all columns."""
    agreeing = {}
    for name, cells in old.items():
        ours, theirs = new[name][pairs[0]].to_numpy(), cells[pairs[1]].to_numpy()
        if (is_filled := theirs != "").any():
            chance = (cells[cells != ""].value_counts(normalize=True) ** 2).sum()
            agreeing[name] = (ours == theirs)[is_filled].mean() >= min(1, 0.5 + (chance - 1 / len(old)) / 2)
    return all(agreeing.get(name, True) for name in texts[:1]) and 2 * sum(agreeing.values()) >= len(agreeing)


def _anchors(new: pd.DataFrame, old: pd.DataFrame) -> np.ndarray:
    """Return the pairs that a long text shows to be one respondent, in any column. One or two may be chance."""
    found, long_texts = np.empty((2, 0), dtype=int), 0
    for name in old:
        ours, theirs = (each[name][each[name].str.len() >= DISTINCTIVE] for each in (new, old))
        # A long label, such as a shop's name, is no text.
        if 2 * theirs.nunique() > len(theirs):
            ours, theirs = ours.drop_duplicates(keep=False), theirs.drop_duplicates(keep=False)
            pairs = _pairs(ours.drop(found[0], errors="ignore"), theirs.drop(found[1], errors="ignore"))
            found, long_texts = np.hstack([found, pairs]), max(long_texts, min(len(ours), len(theirs)))
    return found if found.shape[1] > min(long_texts / 2, max(2, long_texts / 200)) else found[:, :0]


def _stretch(anchored: np.ndarray, rows: pd.Index) -> pd.Index:
    """Return the rows from the first anchor to the last, and a few beyond: an export repeats rows that lie together."""
    margin = 5 * (np.ptp(anchored) + 1) / len(anchored) if len(anchored) > 2 else np.inf
    return rows[(rows >= anchored.min() - margin) & (rows <= anchored.max() + margin)]


def _without_rewording(new: pd.DataFrame, old: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Make a label that has gone equal to one that has come, where a closed question's other labels have stayed."""
    for name in old:
        if max(old[name].nunique(), new[name].nunique()) <= _MOST_CATEGORIES:
            before, now = set(old[name]) - {""}, set(new[name]) - {""}
            if before & now and before - now and now - before:
                new = new.assign(**{name: new[name].mask(new[name].isin(now - before), "\0")})
                old = old.assign(**{name: old[name].mask(old[name].isin(before - now), "\0")})
    return new, old


def _hashed(rows: pd.DataFrame) -> pd.Series:
    return pd.util.hash_pandas_object(rows, index=False)


def _numbered(rows: pd.DataFrame) -> pd.Series:
    """Return a hash of each row and its copy's number, so that ten "Good" where there were seven are three new ones."""
    hashes = _hashed(rows)
    return hashes + hashes.groupby(hashes).cumcount().astype("uint64")


def _is_beyond_chance(new: pd.DataFrame, old: pd.DataFrame, pairs: np.ndarray) -> bool:
    """Return whether more rows are alike than two samples of strangers would have, or one file starts as the other."""
    ours, theirs = _hashed(new), _hashed(old)
    if len(ours) >= len(theirs) and any(
        (part == theirs.to_numpy()).all() for part in (ours[: len(theirs)], ours[-len(theirs) :])
    ):
        return True
    # By Good and Turing's rule, the answers that two old rows share tell how often a stranger's equal one old row's.
    copies = theirs.map(theirs.value_counts())
    by_chance = len(new) * ((copies == 2).sum() + 1) / len(old)
    unique_and_found = (copies[pairs[1]] == 1).sum()
    return bool(
        unique_and_found > min(2 * by_chance + 3 * np.sqrt(by_chance), max(0.9 * (copies == 1).sum(), len(old) / 2))
    )


def _with_blanks_filled(new: pd.DataFrame, old: pd.DataFrame) -> np.ndarray:
    """Return the pairs of rows that are the same, but for answers that the old one had left blank."""
    found, is_filled = np.empty((2, 0), dtype=int), old != ""
    for _, rows in list(is_filled.groupby(_hashed(is_filled)))[:_MOST_PATTERNS]:
        if (filled := rows.iloc[0].to_numpy()).any() and not filled.all():
            pairs = _pairs(_numbered(new.drop(found[0]).loc[:, filled]), _numbered(old.loc[rows.index, filled]))
            found = np.hstack([found, pairs])
    return found
