"""The OpenAPI schema of one model's server."""

from typing import Any

from newsdesk import __version__, limits
from newsdesk.model.model import Model
from newsdesk.model.specimen import specimen_reply

Schema = dict[str, Any]
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", tuple: "array"}
_REFUSALS = {
    "400": "The body is not JSON in UTF-8",
    "408": f"The body took over {limits.REQUEST_SECONDS} seconds to arrive",
    "413": f"Over {limits.REQUEST_BYTES:,} bytes or {limits.REQUEST_ROWS:,} rows",
    "422": "The JSON is not what the model reads",
}
_PAGES = {
    "/health": "The model is ready",
    "/model": "The model's inputs, outputs, decision, scores and commit",
    "/metrics": "Counts and times, for Prometheus",
    "/openapi.json": "This schema",
}


def openapi(model: Model, top: int) -> Schema:
    reads, cell = model.featurizer.reads, {"type": ["string", "number", "boolean", "null"]}
    items = {"texts": {"type": "string"}} if reads.is_one_text else {}
    bodies = [
        _object({key: _list(item)}) | {"additionalProperties": False}
        for key, item in (items | {"rows": _object(dict.fromkeys(reads.inputs, cell))}).items()
    ]
    line = _object({name: _like(value) for name, value in specimen_reply(model, top).items()})
    answered = {"description": "In order"} | _json(_object({"predictions": _list(line)}))
    error = _json(_object({"error": {"type": "string"}}))
    predict = {
        "operationId": "predict",
        "requestBody": {"required": True} | _json({"oneOf": bodies}),
        "responses": {"200": answered}
        | {code: {"description": cause} | error for code, cause in _REFUSALS.items()},
    }
    pages = {
        path: {"get": {"responses": {"200": {"description": meaning}}}}
        for path, meaning in _PAGES.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "newsdesk", "version": __version__},
        "paths": {"/predict": {"post": predict}} | pages,
    }


def _like(value: Any) -> Schema:
    items = {"items": {"type": _TYPES[type(value[0])]}} if isinstance(value, tuple) else {}
    return {"type": [_TYPES[type(value)], "null"]} | items


def _object(properties: dict[str, Any]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item, "maxItems": limits.REQUEST_ROWS}


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}
