from bench_pipeline.files.writing import as_markdown


def test_markdown_cells_stay_text():
    assert as_markdown(["a"], [["x|y\n![i](u)<b>"]]).endswith(r"| x\|y \!\[i\](u)\<b\> |")
