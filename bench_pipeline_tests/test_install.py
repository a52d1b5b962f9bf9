"""The installer behind `make`, which must reach whatever index pip would."""

import os
import runpy

from bench_pipeline_tests.support.needs import CHECKOUT

INSTALLER = runpy.run_path(str(CHECKOUT / ".ci/install.py"))


def test_uv_is_given_pips_index_and_certificate(tmp_path, monkeypatch):
    (tmp_path / "pip.conf").write_text(
        "[global]\nindex-url = http://127.0.0.1:1/global\ncert = /global.pem\n"
        "[install]\nindex-url = http://127.0.0.1:1/simple?a=b\nfind-links =\n  /a\n  /b\n"
    )
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_CERT", "/own files/ca.pem")
    variables = INSTALLER["uv_variables"](INSTALLER["pip_settings"]())
    assert [variables[name] for name in ("UV_INDEX_URL", "UV_FIND_LINKS", "SSL_CERT_FILE")] == [
        "http://127.0.0.1:1/simple?a=b",
        "/a,/b",
        "/own files/ca.pem",
    ]
