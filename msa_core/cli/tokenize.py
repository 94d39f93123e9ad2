"""``msa tokenize``."""

import click

from msa_core.cli.common import print_json
from msa_core.errors import MsaError
from msa_core.languages import language_code
from msa_core.languages.chinese import CHINESE
from msa_core.preprocessing import PRESETS, Tokenizer, detect_language
from msa_core.preprocessing.triage import MAX_CHARACTERS

MAX_LINE_CHARACTERS = 50 * MAX_CHARACTERS


@click.command("tokenize")
@click.option("--lang", help="The language of every line. Default: detected line by line.")
@click.option("--preset", type=click.Choice(PRESETS), default="default", show_default=True)
@click.option(
    "--chinese-segmenter", type=click.Choice(list(CHINESE.segmenters)), default="rjieba", show_default=True
)
@click.option("--spans", is_flag=True, help="Print [token, start, end] for each token.")
@click.option("--encoding", default="utf-8-sig", help="Default: UTF-8.")
def command(lang: str | None, preset: str, chinese_segmenter: str, spans: bool, encoding: str) -> None:
    """Print a JSON list of tokens for each line of standard input."""
    code = language_code(lang) if lang else None
    if lang and code is None:
        raise MsaError(f"'{lang}' is not a language.", "Give a code such as en, ja or zh.")
    tokenizer = Tokenizer(preset, chinese_segmenter)
    try:
        for number, line in enumerate(click.open_file("-", encoding=encoding), 1):
            if len(line) > MAX_LINE_CHARACTERS:
                click.echo(f"Line {number} is cut at {MAX_LINE_CHARACTERS:,} characters.", err=True)
            text = line[:MAX_LINE_CHARACTERS]
            print_json((tokenizer.spans if spans else tokenizer.tokens)(text, code or detect_language(text)))
    except (UnicodeError, LookupError) as error:
        raise MsaError(
            f"Standard input is not {encoding} text.", "Name its encoding with --encoding."
        ) from error
