"""The HTML report."""

from foreshock_worker.web.report import page

__all__ = ["page"]
