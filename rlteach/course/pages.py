"""Turn text, code and outputs into HTML that needs no network."""

import base64
import hashlib
import html
import mimetypes
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from latex2mathml.converter import convert
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from rlteach.display import elements

WEB = Path(__file__).with_name("web")
MARK = b"when it exports again. -->\n"  # how the pages of version 0.1.0 end
IMAGE = re.compile(r"""(<img\b[^>]*?\ssrc=)(["'])(.*?)\2""")


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which browsers draw by themselves."""

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="wide">{_formula(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def _formula(tex: str, display: str) -> str:
    try:
        mathml = convert(re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", tex), display=display)
    except Exception:  # latex2mathml's errors have no common base
        mathml = ""
    if not mathml or re.search(r"\\[a-zA-Z]", mathml):  # it passes on commands that it lacks
        return f'<code class="bad-formula">{html.escape(tex)}</code>'
    # A prime is raised already, and without a mathematical font a superscript one is lost.
    mathml = re.sub(
        r"<msup>(<mi>[^<]*</mi><m[io]>&#x0203[23];</m[io]>)</msup>", r"<mrow>\1</mrow>", mathml
    )
    # latex2mathml leaves the characters of \text{...} as they are.
    return re.sub(
        r"(?<=<mtext>).*?(?=</mtext>)", lambda x: html.escape(html.unescape(x[0])), mathml
    )


def markdown(text: str, attachments: Any = None) -> str:
    renderer = _Renderer(escape=False, exclude_anchor_links=False, attachments=attachments)
    return str(MarkdownWithMath(renderer=renderer).render(text))


def code(source: str) -> str:
    return str(highlight(source, PythonLexer(), HtmlFormatter()))


def outputs(cell: Any) -> Iterator[str]:
    """Each output of a cell. A lab that was filmed has its film in place of its picture."""
    films, is_saved_copy = list(cell.metadata.get("films", [])), False
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        kind = next((kind for kind in data if kind.startswith("image/")), None)
        if 'class="rlteach-saved"' in data.get("text/html", ""):
            is_saved_copy = "A saved picture" in data["text/html"]  # tells how to wake a kernel
        elif kind and is_saved_copy and films:
            yield _film(films.pop(0))
        elif kind:
            about = output.get("metadata", {}).get(kind, {})
            is_text = kind == "image/svg+xml"
            content = base64.b64encode(data[kind].encode()).decode() if is_text else data[kind]
            yield _image(about | {"src": f"data:{kind};base64,{''.join(content.split())}"})
        elif "text/markdown" in data or "text/latex" in data:
            yield markdown(data.get("text/markdown") or data["text/latex"])
        elif "text/html" in data:
            yield f"<div>{data['text/html']}</div>"
        elif "ename" in output:
            yield f"<pre>{html.escape(f'{output.ename}: {output.evalue}')}</pre>"
        elif text := output.get("text") or data.get("text/plain"):
            yield f"<pre>{html.escape(strip_ansi(text))}</pre>"


def _image(about: Mapping[str, Any], more: str = "") -> str:
    named = (f'{x}="{html.escape(str(about[x]))}"' for x in ("src", "alt", "width") if x in about)
    image, tracks = f'<img class="picture" {" ".join(named)}', about.get("tracks", "")
    return elements.played(f"{image}>", tracks, more) if tracks else f"{image}{more}>"


def _film(film: Mapping[str, Any]) -> str:
    frames, start = film["frames"], film["start"]
    body = "".join(
        _image(
            x,
            f' data-caption="{html.escape(x["caption"])}"'
            + ' hidden loading="lazy"' * (i != start),
        )
        for i, x in enumerate(frames)
    )
    if len(frames) > 1:
        slider = f'<input type="range" max="{len(frames) - 1}" value="{start}" autocomplete="off">'
        body += f"<label>{slider}<output>{html.escape(frames[start]['caption'])}</output></label>"
    if film["others"]:
        fixed = f"At {html.escape(film['fixed'])}. " * bool(film["fixed"])
        body += f"<figcaption>{fixed}The other controls need the notebook.</figcaption>"
    return f'<div>{film.get("question", "")}<figure class="film">{body}</figure></div>'


def with_images(body: str, folder: Path) -> tuple[str, list[str]]:
    """The page with the images that it links to put inside it, and notes of what would not show."""
    notes = [
        f"cannot draw the formula {html.unescape(x)}"
        for x in re.findall('"bad-formula">(.*?)<', body, re.S)
    ]

    def embed(image: re.Match[str]) -> str:
        if (link := html.unescape(image[3])).startswith("data:"):
            return image[0]
        if not (path := folder / unquote(link)).is_file():
            notes.append(f"the image {link} {'needs a network' if '://' in link else 'is missing'}")
            return image[0]
        content = base64.b64encode(path.read_bytes()).decode()
        return f'{image[1]}"data:{mimetypes.guess_type(path)[0]};base64,{content}"'

    return IMAGE.sub(embed, body), notes


def title_of(notebook: Any, otherwise: str) -> str:
    headings = (re.match(r"# (.+)", x.source) for x in notebook.cells if x.cell_type == "markdown")
    return next((heading[1] for heading in headings if heading), otherwise)


def whole(title: str, body: str, kind: str = "page") -> bytes:
    """A page with its own style and script, sealed so that an edit by hand can be noticed."""
    style = HtmlFormatter(nobackground=True).get_style_defs(".highlight")
    style += (WEB / "pages.css").read_text(encoding="utf-8") + elements.read("elements.css")
    script = elements.read(*elements.SCRIPTS) + (WEB / "pages.js").read_text(encoding="utf-8")
    page = (
        '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{html.escape(title)}</title><style>{style}</style><body class="{kind}">\n{body}\n'
        f'<script type="module">{script}</script></body></html>\n'
    ).encode(errors="replace")
    return page + _seal(page)


def _seal(page: bytes) -> bytes:
    return f"<!-- rlteach {hashlib.sha256(page).hexdigest()[:16]} -->\n".encode()


def refuse_to_replace(path: Path) -> None:
    """An earlier export may be replaced, unless it has been edited. Nothing else may."""
    if path.exists():
        page, size = path.read_bytes(), len(_seal(b""))
        if not page.endswith((_seal(page[:-size]), MARK)):
            raise ValueError(
                f"{path} is not from rlteach, or was edited. Move it, or use another folder."
            )
