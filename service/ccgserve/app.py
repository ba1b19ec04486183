"""The routes."""

from importlib.metadata import version

from fastapi import Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import PlainTextResponse
from fastapi_offline import FastAPIOffline
from prometheus_client.exposition import choose_encoder
from starlette.types import ASGIApp, Receive, Scope, Send

from ccgparse.base.errors import ModelError
from ccgparse.decoders import NBEST_DECODERS, offered_decoders
from ccgparse.decoders.options import MAX_NBEST
from ccgparse.derivations.results import MAX_WORD_BYTES, MAX_WORDS
from ccgparse.engine.core import Engine
from ccgparse.formats import FIELDS, FORMATS, check_options
from ccgparse.model.folder import ModelFolder
from ccgparse.text.entities import EntityScheme
from ccgserve import openapi
from ccgserve.admission import Gate
from ccgserve.api_key import check_key
from ccgserve.budget import ReplyBudget
from ccgserve.errors import Refusal, add_error_handlers
from ccgserve.metrics import Metrics
from ccgserve.page import add_page
from ccgserve.parse_routes import LAMBEQ_PATH, PARSE_PATH, STREAM_PATH, ParseRoutes
from ccgserve.reader_process import Reader
from ccgserve.requests import shared_tables
from ccgserve.schemas import Health, Limits, ModelReply
from ccgserve.settings import Settings


class _Deferred(Response):
    """A reply that the parse routes send by themselves."""

    def __init__(self, routes: ParseRoutes) -> None:
        super().__init__()
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._routes.serve(Request(scope, receive), send)


def create_app(
    engine: Engine, reader: Reader, gate: Gate, budget: ReplyBudget, metrics: Metrics, settings: Settings
) -> ASGIApp:
    app = FastAPIOffline(
        title="ccgserve",
        version=version("ccgparse"),
        summary="A CCG parser for English.",
        servers=[{"url": "."}],
        docs_url=None,
        redoc_url=None,
        static_url="/docs/static",
    )
    add_error_handlers(app)
    folder = engine.folder
    routes = ParseRoutes(engine, reader, gate, budget, metrics, settings)

    @app.post(PARSE_PATH, responses=openapi.PARSE_REPLIES, openapi_extra=openapi.PARSE_REQUEST)
    async def parse() -> Response:
        """Parse running text, sentences or tokens."""
        return _Deferred(routes)

    @app.post(STREAM_PATH, responses=openapi.STREAM_REPLIES, openapi_extra=openapi.STREAM_REQUEST)
    async def parse_stream() -> Response:
        """Parse any number of documents, one a line. Answers come as they are done."""
        return _Deferred(routes)

    @app.get(LAMBEQ_PATH, responses=openapi.LAMBEQ_REPLIES, openapi_extra=openapi.LAMBEQ_REQUEST)
    async def lambeq() -> Response:
        """Parse one sentence for lambeq's `WebParser`."""
        return _Deferred(routes)

    @app.get("/v1/model", responses=openapi.UNAUTHORIZED)
    async def model(request: Request) -> ModelReply:
        """The model, and what this server offers and allows."""
        check_key(request, settings.api_key)
        return ModelReply(
            model=folder.name,
            version=app.version,
            device=engine.device,
            workers=engine.workers,
            formats=[format for format in FORMATS if _can_write(folder, format)],
            fields=[field for field in FIELDS if _can_write(folder, "json", [field])],
            decoders=offered_decoders(folder),
            nbest_decoders=NBEST_DECODERS,
            default_decoder=settings.decoder,
            limits=Limits(
                **settings.model_dump(include={*Limits.model_fields} - {"max_open_requests"}),
                max_words_per_sentence=MAX_WORDS,
                max_word_bytes=MAX_WORD_BYTES,
                max_nbest=MAX_NBEST,
                max_open_requests=gate.max_requests,
                max_unread_stream_bytes=budget.most_stream_input,
            ),
            roots=[*shared_tables(folder.path).roots],
            categories=[*folder.categories],
            pos_tags=[*folder.pos_tags],
            entity_labels=EntityScheme(folder.entity_tags).labels,
        )

    @app.get("/health/live")
    async def live() -> Health:
        """The process is up, though it may still be starting."""
        return Health(status="live")

    @app.get("/health/ready", responses=openapi.UNAVAILABLE)
    async def ready() -> Health:
        """The parser is compiled, warm and taking requests."""
        gate.check_open()
        if not engine.ready:
            raise Refusal(503, "starting", "a process that died is being replaced")
        return Health(status="ready")

    @app.get("/metrics", response_class=PlainTextResponse)
    async def prometheus_metrics(request: Request) -> Response:
        encode, media_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(metrics.registry), media_type=media_type)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        """Its addresses are relative, as is that of `servers`, so that it works under a proxy's prefix."""
        return get_swagger_ui_html(
            title=app.title,
            openapi_url="openapi.json",
            swagger_js_url="docs/static/swagger-ui-bundle.js",
            swagger_css_url="docs/static/swagger-ui.css",
            swagger_favicon_url="page/icon.svg",
        )

    add_page(app)

    if settings.api_key:
        openapi.describe_key(app)

    async def with_shortcut(scope: Scope, receive: Receive, send: Send) -> None:
        """Parse requests skip the framework's middleware and dependency solver, which they do not use."""
        if scope["method"] == "POST" and scope["path"] in (PARSE_PATH, STREAM_PATH):
            await routes.serve(Request(scope, receive), send)
        elif scope["method"] == "HEAD":  # uvicorn leaves the body out
            await app({**scope, "method": "GET"}, receive, send)
        else:
            await app(scope, receive, send)

    return with_shortcut


def _can_write(folder: ModelFolder, format: str, fields: list[str] | None = None) -> bool:
    try:
        check_options(format, fields, folder)
    except ModelError:
        return False
    return True
