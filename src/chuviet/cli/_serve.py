"""serve."""

from pathlib import Path
from typing import Annotated

import typer

from chuviet._extras import require
from chuviet._parallel import thread_count

# More would only queue for the GIL.
_MOST_DEFAULT_THREADS = 4


def serve(
    host: Annotated[
        str, typer.Option(help="0.0.0.0 lets in anyone who can reach this machine.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    restorer: Annotated[Path | None, typer.Option(help="Your own model for /restore.")] = None,
    repairer: Annotated[Path | None, typer.Option(help="Your own model for /repair.")] = None,
    suggester: Annotated[Path | None, typer.Option(help="Your own model for /suggest.")] = None,
    segmenter: Annotated[Path | None, typer.Option(help="Your own model for /segment.")] = None,
    tagger: Annotated[Path | None, typer.Option(help="Your own model for /ner.")] = None,
    phrases: Annotated[
        Path | None, typer.Option(help="A UTF-8 file of spellings that always win, a phrase a line.")
    ] = None,
    words: Annotated[
        Path | None, typer.Option(help="A UTF-8 file of words that /segment keeps whole, one a line.")
    ] = None,
    repair_words: Annotated[
        Path | None, typer.Option(help="A file of short forms for /repair, and of words never to touch.")
    ] = None,
    allow_offensive: Annotated[
        bool, typer.Option("--allow-offensive", help="Let /suggest offer obscenities, insults and slurs.")
    ] = False,
    block: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Words or phrases that /suggest never offers. It repeats."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ORIGIN", help="Let this site's pages call the API, as in https://site.example."
        ),
    ] = None,
    max_body: Annotated[int, typer.Option(min=1, metavar="BYTES", help="Refuse larger requests.")] = 1 << 20,
    max_file: Annotated[
        int, typer.Option(min=1, metavar="BYTES", help="Refuse larger files on the page.")
    ] = 20_000_000,
    threads: Annotated[
        int | None, typer.Option(help=f"By default, one for each core, up to {_MOST_DEFAULT_THREADS}.")
    ] = None,
) -> None:
    """Serve a web page, and /restore, /repair, /suggest, /segment and /ner over HTTP.

    \b
    Example:
      chuviet serve --port 8000
    """
    for module in ("fastapi", "fastapi_offline", "uvicorn"):
        require(module, "serve")
    from chuviet.integrations.server import running
    from chuviet.integrations.server.app import create_app
    from chuviet.integrations.server.models import Models
    from chuviet.integrations.server.origins import read_origin
    from chuviet.tasks.suggester import read_blocked

    blocked = [phrase for file in block or () for phrase in read_blocked(file)]
    origins = list(map(read_origin, allow_origin or ()))
    threads = min(thread_count(None), _MOST_DEFAULT_THREADS) if threads is None else thread_count(threads)
    with running.listen(host, port) as listener:
        models = Models(
            restorer=restorer, phrases=phrases, repairer=repairer, repair_words=repair_words,
            suggester=suggester, allow_offensive=allow_offensive, block=blocked,
            segmenter=segmenter, words=words, tagger=tagger,
        )  # fmt: skip
        app = create_app(
            models, threads=threads, max_body=max_body, max_file=max_file,
            local=running.is_local(listener), origins=origins,
        )  # fmt: skip
        running.run(app, listener)
