"""All that touches WeasyPrint, which is slow to import and needs Pango."""

from collections.abc import Mapping

from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from report.figures.figure import Figure
from report.pages import assets


class Shelf(URLFetcher):  # type: ignore[misc]
    """Serves our font, the figures and `data:` addresses. It opens no file and no connection."""

    def __init__(self, figures: Mapping[str, Figure]) -> None:
        super().__init__(allowed_protocols={"data"})
        self._figures = figures

    def fetch(self, url: str, headers: dict[str, str] | None = None) -> URLFetcherResponse:
        scheme, _, name = url.partition(":")
        if scheme == "figure":
            return URLFetcherResponse(url, self._figures[name].svg, {"Content-Type": assets.SVG})
        if scheme == "font" and name in assets.FONT_WEIGHTS:
            return URLFetcherResponse(url, assets.font(name), {"Content-Type": assets.TRUETYPE})
        return super().fetch(url, headers)


class Press:
    def __init__(self) -> None:
        self._fonts = FontConfiguration()

    def __enter__(self) -> "Press":
        return self

    def __exit__(self, *raised: object) -> None:
        # Removes its temporary copy of the font, which a process that is then killed would leave.
        self._fonts.__del__()

    def stylesheet(self, css: str) -> CSS:
        return CSS(string=css, font_config=self._fonts, url_fetcher=Shelf({}))

    def lay_out(self, html: str, style: CSS, figures: Mapping[str, Figure]) -> Document:
        page = HTML(string=html, url_fetcher=Shelf(figures))
        return page.render(self._fonts, stylesheets=[style])

    def write(self, *parts: Document) -> bytes:
        whole = parts[0].copy(page for part in parts for page in part.pages)
        return bytes(whole.write_pdf(pdf_variant="pdf/ua-1"))
