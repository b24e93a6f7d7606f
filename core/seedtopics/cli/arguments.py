"""The commands' options and help."""

import argparse
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from seedtopics.chat.connection import EXAMPLE_URL
from seedtopics.discovery.topics import INPUTS
from seedtopics.naming.names import DATASETS
from seedtopics.tables.overrides import SEPARATORS
from seedtopics.tagging.presets import PRESETS

_KINDS = "CSV, TSV, Excel, SPSS, JSON Lines, one text a line, or Parquet: a file or a folder"


class _Parser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Otherwise "--rating-scale -2,-1,0,1,2" is taken for two options.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[0].upper()}{message[1:]}; see “{self.prog} --help”.\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="seedtopics",
        description="Tag reviews and survey answers with your own topics, from a few seed words.",
        **_with_example("tag"),
    )
    parser.add_argument("--version", action="version", version=f"seedtopics {version('seedtopics')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (module, add_options, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary.replace("%", "%%"), description=summary, **_with_example(name))
        command.set_defaults(module=module)
        add_options(command)
    return parser


def _with_example(name: str) -> dict[str, Any]:
    epilog = f"example:\n  seedtopics {name} {_EXAMPLES[name]}".rstrip()
    return {"epilog": epilog, "formatter_class": argparse.RawDescriptionHelpFormatter}


def _export_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the project's name in the app")
    parser.add_argument("--out", type=Path, metavar="FILE", required=True, help="a zip")
    _home_option(parser)


def _import_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="FILE", help="from export-project, or from the app")
    _home_option(parser)


def _app_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="any but loopback needs a password (default: %(default)s)")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    _home_option(parser)
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser")


def _password_options(parser: argparse.ArgumentParser) -> None:
    _home_option(parser)
    parser.add_argument("--remove", action="store_true", help="go back to no password, and this machine only")


def _home_option(parser: argparse.ArgumentParser) -> None:
    place = "where projects are kept: a local disk, since a network share cannot hold the database"
    parser.add_argument("--home", type=Path, metavar="DIR", help=f"{place} (default: SEEDTOPICS_HOME)")


def _out_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="FILE", required=True, help="CSV, unless it ends in .xlsx, .sav or .parquet"
    )


def _text_option(parser: argparse.ArgumentParser, default: str) -> None:
    words = f"repeat it to read several as one text (default: the column that {default})"
    parser.add_argument("--text-column", action="append", default=[], metavar="NAME", help=words)


def _non_answer_option(parser: argparse.ArgumentParser) -> None:
    words = "an answer that says nothing, such as n/a: it gets no topic, and is in no share (can be repeated)"
    parser.add_argument("--non-answer", action="append", default=[], metavar="TEXT", help=words)


def _tagged_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tagged", type=Path, metavar="TAGGED", help="the output of tag or apply")
    parser.add_argument("--prefix", metavar="TEXT", help="which results to read, if it has several")


def _where_option(parser: argparse.ArgumentParser) -> None:
    words = "only these rows; if it is repeated, values of one column are alternatives"
    parser.add_argument("--where", action="append", default=[], metavar="COLUMN=VALUE", help=words)


def _reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file of texts, where it is misread")
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    group.add_argument("--header-row", type=int, metavar="N", help="counting from 1; 0 if there is none")
    group.add_argument("--separator", metavar="S", help=f"a character, or one of {', '.join(SEPARATORS)}")
    group.add_argument("--encoding", metavar="NAME", help="such as windows-1251 or shift_jis")


def _file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=_KINDS)
    _out_option(parser)
    _reading_options(parser)
    _text_option(parser, "reads most like text")
    _non_answer_option(parser)
    parser.add_argument("--indicators", action="store_true", help="add 0/1 columns for topics and groups")
    parser.add_argument("--prefix", default="", metavar="TEXT", help="start each added column's name with this")
    parser.add_argument("--evidence", action="store_true", help="add the sentence that earned each tag")
    parser.add_argument(
        "--encoder", metavar="NAME_OR_DIR", help="the sentence encoder: a Hugging Face name or a folder"
    )
    parser.add_argument("--entailment-model", metavar="NAME_OR_DIR", help="the entailment model, likewise")
    _chat_options(parser, "a chat model, for the preset llm")


def _chat_options(parser: argparse.ArgumentParser, title: str) -> None:
    group = parser.add_argument_group(title, "The texts are sent to it. Its key, if any, is SEEDTOPICS_LLM_KEY.")
    group.add_argument("--llm-url", metavar="URL", help=f"such as {EXAMPLE_URL} (default: SEEDTOPICS_LLM_URL)")
    group.add_argument("--llm-model", metavar="NAME", help="its name on that server (default: SEEDTOPICS_LLM_MODEL)")


def _tag_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--codebook",
        type=Path,
        metavar="FILE",
        required=True,
        help="columns: topic, seed_words; optional: group, description, exclude, always",
    )
    _file_options(parser)
    parser.add_argument("--preset", choices=PRESETS, type=str.lower, help="default: balanced")
    parser.add_argument("--gamma", type=float, metavar="G", help="higher trades recall for precision (default: 1)")
    parser.add_argument(
        "--omega", type=float, metavar="W", help="0 to 1; higher trades precision for recall (default: the preset's)"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same tags (default: 0)")
    parser.add_argument("--language", metavar="CODE", help="ISO 639-1 (default: en)")
    parser.add_argument(
        "--settings", type=Path, metavar="FILE", help="TOML with these settings and each stage's choice; options win"
    )
    parser.add_argument("--checks", type=Path, metavar="FILE", help="texts to learn from; columns: text, labels")
    parser.add_argument("--save-model", type=Path, metavar="DIR", help="keep the model, for apply")


def _apply_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL_DIR", help="from --save-model, or the app's zip")
    _file_options(parser)
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler's, to tag on its workers")


def _evaluate_options(parser: argparse.ArgumentParser) -> None:
    _tagged_option(parser)
    parser.add_argument("--labels-column", metavar="NAME", required=True, help="topic names, joined by |")
    parser.add_argument("--skip-blank", action="store_true", help="a blank label means unlabelled, not no topic")
    _where_option(parser)
    _reading_options(parser)


def _shares_options(parser: argparse.ArgumentParser) -> None:
    _tagged_option(parser)
    parser.add_argument(
        "--checks", type=Path, metavar="FILE", required=True, help="a random sample of its texts; columns: text, labels"
    )
    _out_option(parser)
    _text_option(parser, "has the checked texts")
    _non_answer_option(parser)
    parser.add_argument("--weight-column", metavar="NAME", help="the survey's weights")
    _reading_options(parser)


def _questions_options(parser: argparse.ArgumentParser) -> None:
    _tagged_option(parser)
    _out_option(parser)
    parser.add_argument("--per-topic", type=int, default=10, metavar="N", help="default: %(default)s")
    parser.add_argument("--checks", type=Path, metavar="FILE", help="answers so far, which are not asked again")
    _text_option(parser, "reads most like text")
    _reading_options(parser)


def _report_options(parser: argparse.ArgumentParser) -> None:
    _tagged_option(parser)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", required=True, help=".html, .pptx, .xlsx, or .csv for a table of figures"
    )
    parser.add_argument("--title", metavar="TEXT", help="default: the tagged file's name")
    parser.add_argument("--codebook", type=Path, metavar="FILE", help="for the topics' groups and seed words")
    parser.add_argument("--checks", type=Path, metavar="FILE", help="a random audit, to correct and measure with")
    _text_option(parser, "reads most like text")
    _non_answer_option(parser)
    parser.add_argument("--id-column", metavar="NAME", help="who wrote each row; of rows with one id, the last counts")
    parser.add_argument("--date-column", metavar="NAME", help="for trends")
    for flag, day_first in (("--day-first", True), ("--month-first", False)):
        words = f"03/04/2025 is in {'April' if day_first else 'March'}, where the column does not tell"
        parser.add_argument(flag, dest="day_first", action="store_const", const=day_first, help=words)
    parser.add_argument("--rating-column", metavar="NAME", help="for what costs most")
    parser.add_argument("--low-rating-is-best", action="store_true", help="the rating runs from best to worst")
    parser.add_argument(
        "--rating-scale", metavar="WORST,...,BEST", help="the ratings as written, if their order is unclear"
    )
    parser.add_argument("--nps", action="store_true", help="the rating is a 0 to 10 likelihood to recommend")
    parser.add_argument("--weight-column", metavar="NAME", help="the survey's weights")
    for flag, metavar, words in (
        ("--no-rating", "VALUE", "a value that is not on the scale, such as 99"),
        ("--by", "COLUMN", "a crosstab by this column"),
        ("--leave-out", "TOPIC", "an outcome, such as “Returned it”, and so no driver"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{words} (can be repeated)")
    _where_option(parser)
    _reading_options(parser)


def _discover_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=_KINDS)
    parser.add_argument("--topics", type=int, metavar="N", help="how many to look for (default: 20, or as suits LDA)")
    parser.add_argument("--codebook-out", type=Path, metavar="FILE", help="draft a codebook, ready for tag")
    parser.add_argument("--out", type=Path, metavar="FILE", help="the topics' terms and names, ready for label")
    _where_option(parser)
    words = "for the output of tag or apply: draft the reasons inside this topic or group, from its evidence"
    parser.add_argument("--within", metavar="TOPIC", help=words)
    parser.add_argument("--codebook", type=Path, metavar="FILE", help="with --within: for descriptions and groups")
    parser.add_argument("--prefix", metavar="TEXT", help="with --within: which results to read, if there are several")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same topics")
    parser.add_argument("--input", choices=INPUTS, help="use LDA, on this (default without --codebook-out: auto)")
    _naming_options(parser)
    _chat_options(parser, "a chat model, to propose the topics")


def _label_options(parser: argparse.ArgumentParser) -> None:
    _topics_options(parser)
    _out_option(parser)
    parser.add_argument("--candidates", type=Path, metavar="FILE", help="rank only these; columns: topic_id, label")
    parser.add_argument("--model", metavar="NAME_OR_DIR", help="also generate names with this BART-TL model")
    parser.add_argument(
        "--ranker", type=Path, metavar="FILE", help="the supervised ranker's weights, from a label study"
    )


def _training_options(parser: argparse.ArgumentParser) -> None:
    _topics_options(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="a stopped training goes on from here")
    parser.add_argument("--dataset", choices=DATASETS, type=str.lower, help="default: all, or ng without --texts")
    parser.add_argument("--model", metavar="NAME_OR_DIR", help="default: bart-large on a GPU of 12 GB, else bart-base")
    parser.add_argument("--epochs", type=int, default=2, metavar="N", help="default: %(default)s")
    parser.add_argument("--learning-rate", type=float, default=3e-5, metavar="RATE", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same model")


def _scoring_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, metavar="LABELS", help="columns: topic_id, rank, label, method")
    parser.add_argument(
        "--ratings",
        type=Path,
        metavar="FILE",
        required=True,
        help="columns: rater, topic_id, label, rating, distractor",
    )
    _out_option(parser)


def _topics_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topics", type=Path, metavar="TOPICS", help="columns: topic_id, terms, and optionally weights")
    parser.add_argument("--texts", type=Path, metavar="FILE", help="the topics' texts, whose phrases make better names")
    _naming_options(parser)


def _naming_options(parser: argparse.ArgumentParser) -> None:
    _text_option(parser, "reads most like text")
    parser.add_argument("--titles", type=Path, metavar="FILE", help="more candidate names; columns: title, pagerank")
    parser.add_argument("--language", default="en", metavar="CODE", help="ISO 639-1 (default: %(default)s)")
    parser.add_argument("--encoder", metavar="NAME_OR_DIR", help="a Hugging Face name or a folder")
    parser.add_argument("--entailment-model", metavar="NAME_OR_DIR", help="likewise")
    _reading_options(parser)


# For each command: the module that carries it out, what adds its options, and its summary.
_COMMANDS = {
    "app": ("serving", _app_options, "Open the app in a browser."),
    "password": ("serving", _password_options, "Set the analyst's password for the app."),
    "tag": ("tagging", _tag_options, "Fit a model to a file's texts, and tag them."),
    "apply": ("tagging", _apply_options, "Tag a file with a saved model."),
    "evaluate": ("measuring", _evaluate_options, "Measure a tagged file against a column of labels."),
    "shares": (
        "measuring",
        _shares_options,
        "Estimate each topic's share, corrected by random checks, with a 95% interval.",
    ),
    "questions": (
        "measuring",
        _questions_options,
        "Choose the yes-or-no questions that would teach the tagger most, as a checks file to fill in.",
    ),
    "report": (
        "reporting",
        _report_options,
        "Report on a tagged file: what costs most, where it differs and what is changing.",
    ),
    "discover": ("discovering", _discover_options, "Draft a codebook from a file's texts, or find topics by LDA."),
    "label": ("naming", _label_options, "Rank names for topics, by each method."),
    "train-labeller": ("naming", _training_options, "Train BART-TL to name topics."),
    "score-labels": ("naming", _scoring_options, "Score each method's names by people's ratings."),
    "export-project": ("serving", _export_options, "Write a project to one archive."),
    "import-project": ("serving", _import_options, "Add the project in an archive."),
}
_EXAMPLES = {
    "app": "--port 8600",
    "password": "",
    "tag": "reviews.csv --codebook codebook.csv --out tagged.csv",
    "apply": "model/ april.csv --out april-tagged.csv",
    "evaluate": "tagged.csv --labels-column labels --where split=test",
    "shares": "tagged.csv --checks checks.csv --out shares.csv",
    "questions": "tagged.csv --per-topic 10 --out round1.csv",
    "report": "tagged.csv --rating-column stars --by branch --out report.pptx",
    "discover": "reviews.csv --topics 20 --codebook-out codebook.csv",
    "label": "topics.csv --texts reviews.csv --out labels.csv",
    "train-labeller": "topics.csv --texts reviews.csv --out labeller/",
    "score-labels": "labels.csv --ratings ratings.csv --out scores.csv",
    "export-project": '"Spring survey" --out spring.zip',
    "import-project": "spring.zip",
}
