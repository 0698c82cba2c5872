"""`newsdesk serve`"""

from typing import Annotated

from typer import Option

from newsdesk.cli.options import MinConfidence, ModelName, Top
from newsdesk.cli.predict import say_shortfall


def serve(
    name: ModelName,
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    top: Top = None,
    min_confidence: MinConfidence = 0.0,
) -> None:
    """Answer POST /predict over HTTP, as predict --format jsonl would.

    It also has /health, /model, /metrics and /openapi.json.

    \b
    Example:
      newsdesk serve ngrams --port 8000
      curl localhost:8000/predict --data '{"texts": ["Central bank holds rates"]}'
    """
    from newsdesk.model.export import with_merged_words
    from newsdesk.project.models import open_model
    from newsdesk.serving.listening import listen
    from newsdesk.serving.routes import application

    model = with_merged_words(open_model(name), in_place=True)
    say_shortfall(model)
    listen(application(model, top or 0, min_confidence), host, port)
