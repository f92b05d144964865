"""The HTTP interface. Requests are checked here in full, since one that raised later would fail its whole batch."""

import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from ray import serve
from ray.serve.exceptions import BackPressureError
from ray.serve.handle import DeploymentHandle
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

import justirec
from justirec.errors import JustirecError
from justirec.justifier import Slate, choose_generator
from justirec.serving.schemas import MAX_BODY_BYTES, JustifyReply, JustifyRequest, LabelReply, LabelRequest, Models


class Ingress:
    def __init__(
        self, labelling: DeploymentHandle, justifying: DeploymentHandle, models: Models, key: str | None
    ) -> None:
        self.labelling, self.justifying, self.models, self.key = labelling, justifying, models, key


def _ingress() -> Any:
    return serve.get_replica_context().servable_object


async def _authorise(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> None:
    key = _ingress().key
    if key and not (given and secrets.compare_digest(given.credentials.encode(), key.encode())):
        raise HTTPException(401, "send the API key as `Authorization: Bearer KEY`", {"WWW-Authenticate": "Bearer"})


async def label(request: LabelRequest) -> LabelReply:
    """Each text's justifications, with their spans, scores and aspects."""
    return LabelReply(results=await _ingress().labelling.label.remote((request.texts, request.all)))


async def justify(request: JustifyRequest) -> JustifyReply:
    """Why each item suits the user, with the evidence."""
    ingress = _ingress()
    model = choose_generator(request.model, ingress.models.generators)
    history = await ingress.labelling.label.remote((request.history, True)) if request.history else []
    slate = Slate(request.user_id, request.item_ids, history, request.aspect, model)
    return JustifyReply(answers=await ingress.justifying.justify.remote(slate))


async def models() -> Models:
    """What is loaded."""
    return _ingress().models


async def health() -> dict[str, str]:
    """Ready: Serve routes here only once every deployment has loaded."""
    return {"status": "ok"}


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, BackPressureError):
        return JSONResponse({"detail": "the queue is full; try again"}, 503, {"Retry-After": "1"})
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
    api.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    for kind in (RequestValidationError, JustirecError, BackPressureError):
        api.add_exception_handler(kind, _refuse)
    v1 = APIRouter(prefix="/v1", dependencies=[Depends(_authorise)])
    v1.post("/justify")(justify)
    v1.post("/label")(label)
    v1.get("/models")(models)
    api.include_router(v1)
    api.get("/healthz")(health)
    api.get("/", include_in_schema=False)(lambda: RedirectResponse("docs"))
    return api
