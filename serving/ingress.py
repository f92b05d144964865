"""The HTTP interface. Requests are checked here in full, so a model sees only good ones."""

import asyncio
import secrets
from importlib.resources import files
from typing import Annotated, Any, Literal

import orjson
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from ray import serve
from ray.exceptions import RayActorError
from ray.serve.exceptions import BackPressureError, DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

import justirec
from justirec.answers.browsing import busiest
from justirec.answers.choosing import WRITER
from justirec.answers.expander import prompt
from justirec.answers.request import Name
from justirec.config import ServeSettings
from justirec.errors import JustirecError
from justirec.generators.names import DRAFTER, choose_expander, choose_generator, with_variants
from justirec.results import Review, Tastes
from justirec.serving import schemas
from justirec.serving.calls import ModelFailure, call
from justirec.serving.current import Current
from justirec.serving.gate import Gate, Overloaded
from justirec.serving.justifying import Answering, Justifying
from justirec.store.run_folder import RunFolder

# How long a generator that is always running may take before the writer stands in for it.
_SECONDS_FOR_A_WARM_MODEL = 5
_SAMPLES = 12
_BUSY = (Overloaded, BackPressureError, DeploymentUnavailableError, RayActorError)
_PAGE_POLICY = "default-src 'none'; connect-src 'self'; img-src data:; style-src 'self'; script-src 'self'"


class Ingress:
    def __init__(
        self,
        where: str,
        classifier: DeploymentHandle,
        justifying: DeploymentHandle,
        generators: dict[str, DeploymentHandle],
        warm: set[str],
        settings: ServeSettings,
        key: str | None,
    ) -> None:
        self.label, self.answers = classifier.label, Answering(Justifying(where, classifier, generators), justifying)
        running = {"answers": justifying, "classifier": classifier} | {name: generators[name] for name in sorted(warm)}
        self.warm, self.pings = warm, {name: handle.ping for name, handle in running.items()}
        self.expand = {name: handle.expand for name, handle in (generators | {DRAFTER: classifier}).items()}
        self.run, self.gate, self.key = Current(where, self._describe), Gate(settings), key

    def _describe(self, run: RunFolder) -> tuple[schemas.Models, schemas.Samples]:
        record = run.require("label")
        fields = {"run": record["fingerprint"], "threshold": record["settings"]["threshold"], **record["models"]}
        users, items = busiest(run, _SAMPLES)
        titles = run.titles(items)
        samples = schemas.Samples(
            users=users, items=[schemas.Item(item_id=one, title=titles.get(one)) for one in items]
        )
        generators = with_variants(run.trained_generators())
        return schemas.Models(version=run.version(), generators=generators, **fields), samples

    @property
    def generators(self) -> list[str]:
        return self.run.now[1][0].generators

    async def take_warnings(self) -> list[str]:
        return self.gate.take_warnings()


def _ingress() -> Any:
    return serve.get_replica_context().servable_object


async def _authorise(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> None:
    key = _ingress().key
    if key and not (given and secrets.compare_digest(given.credentials.encode(), key.encode())):
        raise HTTPException(401, "send the API key as `Authorization: Bearer KEY`", {"WWW-Authenticate": "Bearer"})


async def label(request: schemas.LabelRequest) -> schemas.LabelReply:
    """Each text's justifications, with their spans, scores and aspects, and its opinions."""
    ingress = _ingress()
    async with ingress.gate.admit("label"):
        version, results = await call(ingress.label, (request.all, request.texts))
    return schemas.LabelReply(
        results=[one[0] for one in results], opinions=[one[1] for one in results], version=version
    )


async def justify(request: schemas.JustifyRequest) -> Response:
    """Why each item suits the user, with the evidence."""
    ingress = _ingress()
    patience, size = 0.8 * ingress.gate.settings.deadline, None if request.history else len(request.item_ids)
    if request.unchecked or request.model not in (None, WRITER):
        model = choose_generator(request.model, ingress.generators)
        request, size = request.but(model=model), None
        patience = min(patience, _SECONDS_FOR_A_WARM_MODEL) if model in ingress.warm else patience
    async with ingress.gate.admit("justify"):
        reply, fallbacks = await ingress.answers.ask(
            "justify", (request, None if request.unchecked else patience), size
        )
    for answer in orjson.loads(reply)["answers"]:
        ingress.gate.count(answer)
    for fallback in fallbacks:
        ingress.gate.count_fallback(*fallback)
    return Response(reply, media_type="application/json")


async def highlights(request: schemas.HighlightsRequest) -> schemas.HighlightsReply:
    """Each item's leading pros and cons, with their counts and evidence."""
    version, found = await _look_up(
        "highlights", "highlights_of", request.item_ids, request.count, size=len(request.item_ids)
    )
    return schemas.HighlightsReply(highlights=found, version=version)


async def tastes(request: schemas.TastesRequest) -> Tastes:
    """What answers for this user go by."""
    return await _look_up(
        "tastes", "tastes", request.user_id, request.history or (), size=None if request.history else 1
    )


async def items(q: Name, count: Annotated[int, Query(ge=1, le=50)] = 10) -> schemas.ItemsReply:
    """The items whose title has every word of `q`, or else whose id holds it."""
    return schemas.ItemsReply(items=await _look_up("items", "find_items", q, count))


async def review(item_id: Name, review_id: Name) -> Review:
    """The whole of a review that is evidence for one of the item's points."""
    if found := await _look_up("review", "cited_review", item_id, review_id):
        return found
    raise HTTPException(404, "this item's points cite no such review")


async def _look_up(route: str, *asked: Any, size: int | None = None) -> Any:
    async with _ingress().gate.admit(route):
        return await _ingress().answers.ask("look_up", asked, size)


async def expand(request: schemas.ExpandRequest) -> schemas.ExpandReply:
    """A draft review. It is generated, and nothing checks that it is true."""
    ingress = _ingress()
    model = DRAFTER if request.model in (None, DRAFTER) else choose_expander(request.model, ingress.generators)
    asked = prompt(request.phrases, request.user_id, request.item_id, request.title, request.seed)
    async with ingress.gate.admit("expand"):
        version, text = await call(ingress.expand[model], (model, asked))
    return schemas.ExpandReply(text=text, model=model, version=version)


async def models() -> schemas.Models:
    """What is loaded."""
    return _ingress().run.now[1][0]


async def samples() -> schemas.Samples:
    """A few users and items to try: those with many justifications."""
    return _ingress().run.now[1][1]


async def health() -> dict[str, str]:
    """Ready, if every deployment that always runs replies."""
    pings = _ingress().pings
    waits = (asyncio.wait_for(call(ping, None), _SECONDS_FOR_A_WARM_MODEL) for ping in pings.values())
    errors = await asyncio.gather(*waits, return_exceptions=True)
    if silent := [name for name, error in zip(pings, errors, strict=True) if error]:
        raise Overloaded(f"no reply from {', '.join(silent)}; try again")
    return {"status": "ok"}


async def metrics() -> Response:
    return Response(generate_latest(_ingress().gate.registry), media_type=CONTENT_TYPE_LATEST)


async def page() -> Response:
    return HTMLResponse(_asset("page.html"), headers={"Content-Security-Policy": _PAGE_POLICY})


async def part_of_the_page(ending: Literal["js", "api.js", "views.js", "css"]) -> Response:
    return Response(_asset(f"page.{ending}"), media_type="text/css" if ending == "css" else "text/javascript")


def _asset(name: str) -> bytes:
    return files("justirec.serving").joinpath(name).read_bytes()


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, _BUSY):
        detail = str(error) if isinstance(error, Overloaded) else "a model is busy or restarting; try again"
        return JSONResponse({"detail": detail}, 503, {"Retry-After": "1"})
    if isinstance(error, ModelFailure):
        return JSONResponse({"detail": f"a model failed on this request ({error})"}, 500)
    if isinstance(error, RequestValidationError):
        # Without the input, which FastAPI would echo: it may be huge, or impossible to encode.
        problems = [
            {"loc": [ascii(part).strip("'") for part in e["loc"]], "msg": e["msg"], "type": e["type"]}
            for e in error.errors()[:10]
        ]
    else:
        problems = [{"loc": ["body"], "msg": str(error), "type": "value_error"}]
    return JSONResponse({"detail": problems}, 422)


def build_api() -> FastAPI:
    # Its own /docs would load from a CDN, and ask a validator elsewhere about the spec.
    api = FastAPIOffline(
        swagger_ui_parameters={"validatorUrl": None},
        title="justirec",
        version=justirec.__version__,
        description=justirec.__doc__ or "",
        redoc_url=None,
    )
    api.add_middleware(RequestBodyLimitMiddleware, max_body_size=schemas.MAX_BODY_BYTES)
    for kind in (RequestValidationError, JustirecError, ModelFailure, *_BUSY):
        api.add_exception_handler(kind, _refuse)
    v1 = APIRouter(prefix="/v1", dependencies=[Depends(_authorise)], responses=schemas.REFUSALS)
    v1.post("/justify", response_model=schemas.JustifyReply)(justify)
    for route in (highlights, tastes, label, expand):
        v1.post(f"/{route.__name__}")(route)
    for lookup in (items, review, models, samples):
        v1.get(f"/{lookup.__name__}")(lookup)
    api.include_router(v1)
    api.get("/healthz")(health)
    for path, asset in (("/", page), ("/page.{ending}", part_of_the_page), ("/metrics", metrics)):
        api.get(path, include_in_schema=False)(asset)
    return api
