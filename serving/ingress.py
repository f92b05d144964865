"""The HTTP interface. Requests are checked here in full, so a model sees only good ones."""

import secrets
from importlib.resources import files
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from ray import serve
from ray.exceptions import RayActorError
from ray.serve.exceptions import BackPressureError, DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

import justirec
from justirec.answers.expander import prompt
from justirec.config import ServeSettings
from justirec.errors import JustirecError
from justirec.generators.names import choose_expander, choose_generator
from justirec.grounding.answering import Slate
from justirec.grounding.corpus import busiest
from justirec.serving import schemas
from justirec.serving.calls import ModelFailure, call
from justirec.serving.current import Current
from justirec.serving.gate import Gate, Overloaded
from justirec.store.run_folder import RunFolder

# How long the default generator, which is always running, may take before quotes stand in for it.
_SECONDS_FOR_A_WARM_MODEL = 5
_SAMPLES = 12
_BUSY = (Overloaded, BackPressureError, DeploymentUnavailableError, RayActorError)
_PAGE_POLICY = "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'; script-src 'self'"


class Ingress:
    def __init__(
        self,
        where: str,
        labelling: DeploymentHandle,
        justifying: DeploymentHandle,
        generators: dict[str, DeploymentHandle],
        settings: ServeSettings,
        key: str | None,
    ) -> None:
        self.label, self.justify = labelling.label, justifying.justify
        self.expand = {name: handle.expand for name, handle in generators.items()}
        self.run, self.gate, self.key = Current(where, self._describe), Gate(settings), key

    def _describe(self, run: RunFolder) -> tuple[schemas.Models, schemas.Samples]:
        record = run.require("label")
        fields = {"run": record["fingerprint"], "threshold": record["settings"]["threshold"], **record["models"]}
        users, items = busiest(run, _SAMPLES)
        titles = run.titles(items)
        samples = schemas.Samples(
            users=users, items=[schemas.Item(item_id=one, title=titles.get(one)) for one in items]
        )
        return schemas.Models(version=run.version(), generators=list(self.expand), **fields), samples


def _ingress() -> Any:
    return serve.get_replica_context().servable_object


async def _authorise(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> None:
    key = _ingress().key
    if key and not (given and secrets.compare_digest(given.credentials.encode(), key.encode())):
        raise HTTPException(401, "send the API key as `Authorization: Bearer KEY`", {"WWW-Authenticate": "Bearer"})


async def label(request: schemas.LabelRequest) -> schemas.LabelReply:
    """Each text's justifications, with their spans, scores and aspects."""
    ingress = _ingress()
    async with ingress.gate.admit("label"):
        version, results = await call(ingress.label, (request.texts, request.all))
    return schemas.LabelReply(results=results, version=version)


async def justify(request: schemas.JustifyRequest) -> schemas.JustifyReply:
    """Why each item suits the user, with the evidence."""
    ingress = _ingress()
    model = choose_generator(request.model, list(ingress.expand), required=request.unchecked)
    most = 0.8 * ingress.gate.settings.deadline
    is_warm = model == choose_generator(None, list(ingress.expand)) and not request.unchecked
    async with ingress.gate.admit("justify"):
        _, history = await call(ingress.label, (request.history, True)) if request.history else (None, [])
        slate = Slate(
            request.user_id, request.item_ids, history, request.aspect, model, request.seed or 0, request.unchecked
        )
        version, answers = await call(
            ingress.justify, (slate, min(most, _SECONDS_FOR_A_WARM_MODEL) if is_warm else most)
        )
    for answer in answers:
        ingress.gate.answers.labels(answer.kind).inc()
    return schemas.JustifyReply(answers=answers, version=version)


async def expand(request: schemas.ExpandRequest) -> schemas.ExpandReply:
    """A draft review. It is generated, and nothing checks that it is true."""
    ingress = _ingress()
    model = choose_expander(request.model, list(ingress.expand))
    asked = prompt(request.phrases, request.user_id, request.item_id, request.title, request.seed)
    async with ingress.gate.admit("expand"):
        version, text = await call(ingress.expand[model], asked)
    return schemas.ExpandReply(text=text, model=model, version=version)


async def models() -> schemas.Models:
    """What is loaded."""
    return _ingress().run.now[1][0]


async def samples() -> schemas.Samples:
    """A few users and items to try: those with many justifications."""
    return _ingress().run.now[1][1]


async def health() -> dict[str, str]:
    """Ready: Serve routes here only once every deployment has loaded."""
    return {"status": "ok"}


async def metrics() -> Response:
    return Response(generate_latest(_ingress().gate.registry), media_type=CONTENT_TYPE_LATEST)


async def page() -> Response:
    return HTMLResponse(_asset("page.html"), headers={"Content-Security-Policy": _PAGE_POLICY})


async def script() -> Response:
    return Response(_asset("page.js"), media_type="text/javascript")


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
    api = FastAPI(title="justirec", version=justirec.__version__, description=justirec.__doc__ or "", redoc_url=None)
    api.add_middleware(RequestBodyLimitMiddleware, max_body_size=schemas.MAX_BODY_BYTES)
    for kind in (RequestValidationError, JustirecError, ModelFailure, *_BUSY):
        api.add_exception_handler(kind, _refuse)
    v1 = APIRouter(prefix="/v1", dependencies=[Depends(_authorise)], responses=schemas.REFUSALS)
    for route in (justify, label, expand):
        v1.post(f"/{route.__name__}")(route)
    v1.get("/models")(models)
    v1.get("/samples")(samples)
    api.include_router(v1)
    api.get("/healthz")(health)
    for path, asset in (("/", page), ("/page.js", script), ("/metrics", metrics)):
        api.get(path, include_in_schema=False)(asset)
    return api
