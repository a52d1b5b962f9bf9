"""A package index of our own making, so that no test asks a real one."""

import base64
import hashlib
import zipfile


def write_wheel(folder, name, version, source="", requires=()):
    about = f"{name}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
    files = {
        f"{name}.py": f"VERSION = {version!r}\n{source}",
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = ""
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
            hashed = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest())
            record += f"{path},sha256={hashed.decode().rstrip('=')},{len(text)}\n"
        wheel.writestr(f"{about}/RECORD", f"{record}{about}/RECORD,,\n")


def private_index(folder):
    """Returns its folder, and the variables that keep uv to it and our cache apart."""
    (wheels := folder / "wheels").mkdir()
    write_wheel(wheels, "numpy", "0.1")
    write_wheel(wheels, "helper", "1.0")
    write_wheel(wheels, "thrice", "1.0", "import helper\ndef of(n): return 3 * n\n", ["helper"])
    (settings := folder / "uv.toml").write_text(f'no-index = true\nfind-links = ["{wheels}"]\n')
    return wheels, {
        "UV_CONFIG_FILE": str(settings),
        "UV_OFFLINE": "1",
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
