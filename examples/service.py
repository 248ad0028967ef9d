"""A service that answers a POSTed PDF with its Markdown.

`app` is a plain ASGI application: serve it with `uvicorn --app-dir examples service:app`, or call `convert` from the
framework you use.
"""

import asyncio
import json

import afpdf

MAX_UPLOAD_BYTES = 50 << 20
STATUS_OF = {"resource_limit": 413, "timeout": 504, "internal": 500}  # any other error is the document's: 422

parser = afpdf.IsolatedParser(afpdf.Limits(timeout_s=30, max_input_bytes=MAX_UPLOAD_BYTES, max_pages=500))
slots = asyncio.Semaphore(4)  # documents at once, each with one worker


async def convert(pdf):
    """An HTTP status and a JSON body. A crash or hang in the engine costs this request only."""
    try:
        async with slots:
            result = await parser.parse_async(pdf, {"workers": 1})
    except afpdf.AfpdfError as error:
        return STATUS_OF.get(error.code, 422), {"code": error.code, "message": str(error)}
    unread = [page.number for page in result.pages if page.status in ("scanned", "unreadable_text", "failed")]
    return 200, {"markdown": afpdf.to_markdown(result.article), "pages_without_text": unread}


async def app(scope, receive, send):
    if scope["type"] != "http":
        return
    upload, more = bytearray(), True
    while more and len(upload) <= MAX_UPLOAD_BYTES:
        message = await receive()
        upload += message.get("body", b"")
        more = message.get("more_body", False)
    status, body = await convert(upload)
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": json.dumps(body).encode()})
