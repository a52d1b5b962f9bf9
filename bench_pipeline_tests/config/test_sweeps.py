"""A sweep in bench.toml stands for ordinary entries."""

import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.generation.entry_checks import check_entry
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.project import Project
from bench_pipeline_tests.support.projects import make_project

LIVE = 'provider = "openai-compatible"\nbase_url = "http://127.0.0.1:9/v1"\n'
SWEEP = f'[[entry]]\nid = "run"\n{LIVE}'
MODEL = 'model = "m"\n'


def load(folder, *tables):
    return Project.load(make_project(folder, "a", *tables))


@pytest.mark.parametrize(
    ("swept", "written_out"),
    [
        (
            'sweep = { model = ["/home/ada/run/Step-500", "org/final:Q4"] }',
            {
                "run-step-500": 'model = "/home/ada/run/Step-500"',
                "run-final-q4": 'model = "org/final:Q4"',
            },
        ),
        (
            MODEL + "sweep = { temperature = [0.0, 0.5] }",
            {"run-0": MODEL + "temperature = 0", "run-0.5": MODEL + "temperature = 0.5"},
        ),
        (
            'model = "ckpt-{{ step }}"\nsweep = { step = [500, "0600"] }',
            {"run-500": 'model = "ckpt-500"', "run-0600": 'model = "ckpt-0600"'},
        ),
        (
            '[entry.sweep]\nepoch = [1, 2]\nmodel = ["ft:x", "ft:y"]\nseed = [7, 8]',
            {"run-1": 'model = "ft:x"\nseed = 7', "run-2": 'model = "ft:y"\nseed = 8'},
        ),
        (
            MODEL + 'extra_body = { top_k = "{{k}}" }\nsweep = { k = [5] }',
            {"run-5": MODEL + "extra_body = { top_k = 5 }"},
        ),
    ],
)
def test_a_checkpoint_is_the_entry_that_could_have_been_written_out(tmp_path, swept, written_out):
    def identities(*tables):
        return {each.id: config_digest(each) for each in load(tmp_path, *tables).config.entries}

    tables = [f'[[entry]]\nid = "{name}"\n{LIVE}{keys}\n' for name, keys in written_out.items()]
    found = identities(SWEEP + swept)
    assert found == identities(*tables)
    assert len(set(found.values())) == len(written_out)


@pytest.mark.parametrize(
    "keys",
    [
        'answers = { tiny = "out/{{step}}.jsonl.gz" }\nsweep = { step = [1, 2] }',
        'sweep = { answers = [{ tiny = "out/1.jsonl.gz" }, { tiny = "out/2.jsonl.gz" }] }',
    ],
)
def test_files_of_answers_can_be_swept(tmp_path, keys):
    entries = load(tmp_path, f'[[entry]]\nid = "run"\n{MODEL}{keys}').config.entries
    assert {each.id: each.answers["tiny"] for each in entries} == {
        f"run-{n}": tmp_path / f"out/{n}.jsonl.gz" for n in (1, 2)
    }


def test_an_agent_keeps_its_own_placeholders(tmp_path):
    agent = '[entry.agent]\ncommand = ["x", "{{model}}", "--turns={{turns}}", "{{prompt}}"]'
    table = f'[[entry]]\nid = "run"\nsweep = {{ turns = [3], model = ["m"] }}\n{agent}'
    (entry,) = load(tmp_path, table).config.entries
    assert [*entry.agent.command] == ["x", "{{model}}", "--turns=3", "{{prompt}}"]


def test_the_base_may_be_a_checkpoint_and_a_whole_sweep_may_be_exploratory(tmp_path):
    keys = (
        MODEL + 'base = "run-1"\nsweep = { seed = [1, 2] }\n[registration]\nexploratory = ["run"]'
    )
    config = load(tmp_path, SWEEP + keys).config
    assert [each.base for each in config.entries] == [None, "run-1"]
    assert config.registration.exploratory == ("run-1", "run-2")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (MODEL + "sweep = [1, 2] # here", "say what is swept"),
        (MODEL + "sweep = { seed = [] } # here", "needs a list"),
        (MODEL + "sweep = { seed = 1 } # here", "needs a list"),
        (MODEL + f"sweep = {{ seed = {[*range(101)]} }} # here", "at most 100"),
        (MODEL + "sweep = { temperature = [1, 1.0] } # here", "give the id run-1."),
        ('sweep = { model = ["a/final", "b/final"] } # here', "give the id run-final."),
        (MODEL + 'sweep = { model = ["a"] } # here', "both set and swept"),
        (MODEL + "sweep = { temprature = [0] } # here", "Did you mean 'temperature'?"),
        ('model = "m-{{stpe}}"\nsweep = { step = [1] } # here', "no setting contains {{step}}"),
        (MODEL + "sweep = { seed = [1, 2], top_p = [0.5, 1] } # here", "do not make a grid"),
        (MODEL + "[entry.sweep]\nstep = [1, 2]\nseed = [1] # here", "the same length"),
        (MODEL + "[entry.sweep]\nstep = [1, 2]\ntemperature = [1, 9] # here", "'temperature' is 9"),
        (MODEL + 'sweep = { base = ["a"] } # here', "cannot be swept"),
        (MODEL + 'base = "b-{{n}}" # here\nsweep = { n = [1] }', "a sweep has one `base`"),
        (MODEL + "sweep = { extra_body = [{ a = 1 }] } # here", "cannot go in an id"),
        (MODEL + 'agent = {}\nsweep = { prompt = ["a"] } # here', "cannot be a placeholder"),
        (MODEL + "samples = 0 # here\nsweep = { seed = [1, 2] }", "'samples' is 0"),
        (MODEL + 'base = "none" # here\nsweep = { seed = [1, 2] }', "no entry 'none'"),
    ],
)
def test_a_mistake_in_a_sweep_is_named_with_its_line(tmp_path, keys, message):
    earlier = f'[[entry]]\nid = "first"\n{LIVE}{MODEL}sweep = {{ seed = [1, 2, 3] }}\n'
    with pytest.raises(InputError) as raised:
        load(tmp_path, earlier, SWEEP + keys)
    assert message in str(raised.value) and f"line {marked_line(tmp_path)}:" in str(raised.value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('id = "run" # here', "'run' is used twice"),
        ('id = "run-2" # here', "'run-2' is used twice"),
        ('id = "next"\nsuites = ["none"] # here', "no suite 'none'"),
        ('id = "next"\nsampels = 2 # here', "Did you mean 'samples'?"),
        ('id = "next"\nbudget_usd = 1 # here', "the price of entry 'next' is unknown"),
    ],
)
def test_a_mistake_below_a_sweep_keeps_its_line(tmp_path, keys, message):
    tables = f"{SWEEP}{MODEL}sweep = {{ seed = [1, 2, 3] }}\n", f"[[entry]]\n{LIVE}{MODEL}{keys}"
    with pytest.raises(InputError) as raised:
        project = load(tmp_path, *tables)
        check_entry(project, project.config.entries[-1])
    assert message in str(raised.value) and f"line {marked_line(tmp_path)}:" in str(raised.value)


def marked_line(folder):
    return (folder / "bench.toml").read_text().partition("# here")[0].count("\n") + 1
