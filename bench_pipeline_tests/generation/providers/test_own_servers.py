"""Real Ollama and llama.cpp, serving a tiny real model on loopback."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from datetime import timedelta

import httpx2
import pytest

from bench_pipeline_tests.generation.nights import entry, generate, notices, rows
from bench_pipeline_tests.support.needs import lacking, need_program
from bench_pipeline_tests.support.projects import DAY, make_project, run_stages, wait_until
from bench_pipeline_tests.support.servers import free_port

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 256


@contextmanager
def serving(command, url, folder=None, **variables):
    def is_up():
        assert process.poll() is None, "the server has ended"
        with suppress(httpx2.HTTPError):
            return httpx2.get(f"{url}/models").is_success
        return False

    nowhere = f"http://127.0.0.1:{free_port()}"  # for any call that is not to loopback
    variables |= dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], nowhere)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=os.environ | variables, **quiet) as process:
        try:
            wait_until(is_up)
            yield url
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """Its address, a way to make a model of the same name, and the weights as a GGUF file."""
    program, home, host = (
        need_program("ollama"),
        tmp_path_factory.mktemp("ollama"),
        f"127.0.0.1:{free_port()}",
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import snapshot_download

        try:
            snapshot = snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"])
        except (OSError, httpx2.HTTPError) as error:
            lacking("ollama", f"{MODEL} could not be downloaded: {error}")
    shutil.copytree(snapshot, home / "weights")
    variables = {
        "HOME": str(home),
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
    }

    def create(source):
        (home / "Modelfile").write_text(f"FROM {source}\nPARAMETER num_thread 1")
        subprocess.run(
            [program, "create", "tiny"],
            cwd=home,
            env=os.environ | variables,
            check=True,
            capture_output=True,
        )

    with serving([program, "serve"], f"http://{host}/v1", **variables) as url:
        create("./weights")
        yield (
            url,
            create,
            max(home.glob(".ollama/models/blobs/*"), key=lambda path: path.stat().st_size),
        )
    shutil.rmtree(home)


def llama_server(weights, port=None):
    port = port or free_port()
    options = (
        f"--alias tiny --host 127.0.0.1 --port {port} -c {CONTEXT} -np 1 -t 1 --offline --no-ui"
    )
    return serving(
        [need_program("llama-server"), "-m", weights.name, *options.split()],
        f"http://127.0.0.1:{port}/v1",
        weights.parent,
    )


@pytest.fixture(scope="module", params=["ollama", "llama.cpp"])
def url(request, ollama):
    if request.param == "ollama":
        yield ollama[0]
    else:
        with llama_server(ollama[2]) as address:
            yield address


def served(folder, url, **settings):
    usual = {"provider": "openai-compatible", "model": "tiny", "temperature": 0, "max_tokens": 8}
    return make_project(folder, "a", entry(base_url=url, **usual | settings))


def padded(folder, n_words):
    (folder / "manual.md").write_text("Keep it short. " * (n_words // 3))
    return {"context": ["manual.md"]}


@pytest.mark.parametrize("api", ["chat", "completions", "responses"])
def test_the_cap_holds(tmp_path, url, api):
    (row,) = generate(served(tmp_path, url, api=api, max_tokens=4)).rows
    assert 0 < row.output_tokens <= 4 and row.finish_reason == "length"
    assert json.loads(row.sent_settings)["stream"] and row.weights_digest


def test_a_prompt_that_does_not_fit_is_not_scored(tmp_path, url):
    score = run_stages(served(tmp_path, url, **padded(tmp_path, 210)))["x"]
    assert score["status"] == "missing" and "context" in score["status_reason"]
    assert [row.status for row in rows(tmp_path, "ledger")] == ["too_long"]


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_reply_that_fills_the_context_is_not_scored(tmp_path, url, api):
    score = run_stages(served(tmp_path, url, api=api, max_tokens=60, **padded(tmp_path, 129)))["x"]
    assert score["status"] == "missing" and "context was full" in score["status_reason"]


def test_a_repair_turn_that_does_not_fit_leaves_the_failure_standing(tmp_path, url):
    score = run_stages(served(tmp_path, url, harness="repair", **padded(tmp_path, 129)))["x"]
    assert (score["status"], score["n_passed"], score["n_samples"]) == ("complete", 0, 1)
    assert [row.status for row in rows(tmp_path, "ledger")] == ["ok", "too_long"]


def test_an_effort_that_the_model_lacks_is_not_published(tmp_path, url):
    score = run_stages(served(tmp_path, url, reasoning_effort="high"))["x"]
    assert score["status"] == "missing"
    assert (
        "changes nothing" in score["status_reason"]
        or "not support thinking" in score["status_reason"]
    )


def tuned(weights, folder):
    """The same size, with other numbers in its last layer."""
    path = shutil.copyfile(weights, folder / "tuned.gguf")
    with path.open("r+b") as file:
        file.seek(-(1 << 20), os.SEEK_END)
        file.write(bytes(1 << 19))
    return path


def test_llama_cpp_is_asked_again_when_its_file_has_other_weights(tmp_path, ollama):
    path, port, n_calls = shutil.copyfile(ollama[2], tmp_path / "model.gguf"), free_port(), []
    for offset in range(3):
        if offset == 2:
            tuned(path, tmp_path).replace(path)
        with llama_server(path, port) as url:
            n_calls.append(generate(served(tmp_path, url), DAY + timedelta(offset)).n_calls)
    path.unlink()
    assert n_calls == [1, 0, 1]


def test_ollama_is_asked_again_when_a_name_has_other_weights(tmp_path, ollama):
    url, create, weights = ollama
    served(tmp_path, url, provider="ollama")
    assert [generate(tmp_path, DAY + timedelta(offset)).n_calls for offset in (0, 1)] == [1, 0]
    create(path := tuned(weights, tmp_path))
    path.unlink()
    assert generate(tmp_path, DAY + timedelta(2)).n_calls == 1
    assert "weights_changed" in notices(tmp_path, DAY + timedelta(2))
    create("./weights")
