"""Runs Harbor's tasks without Docker: harbor run --env bubblewrap_env:Bubblewrap

No image is built. A task gets this machine's /usr, read-only, and its environment/app as /app. Its files and
processes are its own, but it shares this machine's network.
"""

import asyncio
import io
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import override

from harbor.environments.base import BaseEnvironment, ExecResult

FROM_HOST = [
    *(f"/{name}" for name in ("usr", "bin", "sbin", "lib", "lib64")),
    *(f"/etc/{name}" for name in ("alternatives", "ld.so.cache", "passwd", "group", "nsswitch.conf")),
    *(f"/etc/{name}" for name in ("hosts", "resolv.conf", "ssl/certs", "pki/tls/certs", "pki/ca-trust")),
]
VARIABLES = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", "LANG": "C.UTF-8"}


class Bubblewrap(BaseEnvironment):
    _root: Path | None = None
    _holder: subprocess.Popen | None = None
    _namespaces: tuple[int, ...] = ()

    @staticmethod
    @override
    def type() -> str:
        return "bubblewrap"

    @override
    def _validate_definition(self) -> None:
        if not shutil.which("bwrap"):
            raise RuntimeError("This environment needs bwrap. Install the package bubblewrap.")

    @override
    async def start(self, force_build: bool) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="harbor-bubblewrap-"))
        if (self.environment_dir / "app").is_dir():
            shutil.copytree(self.environment_dir / "app", self._root / "app", symlinks=True)
        for name in ("app", "root", "tmp", "logs/agent", "logs/verifier", "logs/artifacts"):
            (self._root / name).mkdir(parents=True, exist_ok=True)
        # Every command joins this one's namespaces, so that a server outlives its command, and all end with it.
        # It ends when its input closes, however Harbor dies.
        own = ["--unshare-user", "--uid", "0", "--gid", "0", "--unshare-pid", "--as-pid-1"]
        with tempfile.TemporaryFile() as info:
            self._holder = subprocess.Popen(
                [*self._bwrap(), *own, "--info-fd", str(info.fileno()), "bash", "-c", "echo; read"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=VARIABLES,
                pass_fds=[info.fileno()],
            )
            if not await asyncio.to_thread(self._holder.stdout.readline):
                raise RuntimeError(f"bwrap does not start: {self._holder.stderr.read().decode()}")
            info.seek(0)
            pid = json.load(info)["child-pid"]
        self._namespaces = tuple(os.open(f"/proc/{pid}/ns/{name}", os.O_RDONLY) for name in ("user", "pid"))

    @override
    async def stop(self, delete: bool) -> None:
        holder, namespaces, self._holder, self._namespaces = self._holder, self._namespaces, None, ()
        if holder:
            await asyncio.to_thread(holder.communicate)
        for descriptor in namespaces:
            os.close(descriptor)
        if delete and self._root:
            shutil.rmtree(self._root, ignore_errors=True)

    @override
    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        limit = ["timeout", "-k", "5", str(timeout_sec)] if timeout_sec else []
        folder = cwd or self.task_env_config.workdir or "/app"
        code, out, err = await self._run([*limit, "bash", "-c", command], folder, self._merge_env(env))
        return ExecResult(stdout=out.decode(errors="replace"), stderr=err.decode(errors="replace"), return_code=code)

    # Files are copied by commands inside, where a link that the agent has made cannot lead to this machine's files.

    @override
    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        await self._copy('mkdir -p "$(dirname "$0")" && cat >"$0"', target_path, Path(source_path).read_bytes())

    @override
    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            archive.add(source_dir, arcname=".")
        await self._copy('mkdir -p "$0" && tar -x --no-same-owner -C "$0"', target_dir, packed.getvalue())

    @override
    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        Path(target_path).write_bytes(await self._copy('cat "$0"', source_path))

    @override
    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        # With 1, tar says that a file was still growing.
        packed = await self._copy('tar -c -C "$0" . || [ $? = 1 ]', source_dir)
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(target_dir, filter="data")

    async def _copy(self, script: str, path: str, data: bytes = b"") -> bytes:
        code, out, err = await self._run(["sh", "-c", script, str(path)], data=data)
        if code != 0:
            raise RuntimeError(f"Cannot copy {path}: {err.decode(errors='replace')}")
        return out

    async def _run(self, argv: list[str], cwd="/", env=None, data=b"") -> tuple[int, bytes, bytes]:
        user, pid = map(str, self._namespaces)
        inside = ["--userns", user, "--pidns", pid, "--proc", "/proc", "--dev", "/dev", "--chdir", cwd]
        # Files, since a pipe would stay open for as long as a server that the command has left.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            process = await asyncio.create_subprocess_exec(
                *self._bwrap(),
                *inside,
                *argv,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=err,
                env=VARIABLES | (env or {}),
                pass_fds=self._namespaces,
            )
            await process.communicate(data)
            out.seek(0)
            err.seek(0)
            return process.returncode, out.read(), err.read()

    def _bwrap(self) -> list[str]:
        binds = [word for path in FROM_HOST for word in ("--ro-bind-try", path, path)]
        return [shutil.which("bwrap"), "--cap-drop", "ALL", "--new-session", "--bind", str(self._root), "/", *binds]
