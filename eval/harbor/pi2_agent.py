"""pi2 as an agent of Harbor: harbor run --agent pi2_agent:Pi2 --model PROVIDER/MODEL"""

import json
import shlex
import tempfile
from pathlib import Path
from typing import Annotated, Literal, override
from urllib.parse import urlsplit

from harbor.agents.agent_auth_resolution import ModelConnectionSpec
from harbor.agents.capabilities import AgentCapabilities
from harbor.agents.installed.base import BaseInstalledAgent, with_prompt_template
from harbor.agents.installed.node_install import nvm_node_install_snippet
from harbor.agents.options import Cli, InstalledAgentOptions
from harbor.environments.base import BaseEnvironment
from harbor.models.agent.context import AgentContext, ModelUsage
from pydantic import Field, FilePath

HOME = "/installed-agent/pi2"
PI2 = f"{HOME}/pi2"

# By Harbor's name of a provider: pi2's profile, and the variable that holds its key.
PROFILES = {
    "amazon-bedrock": ("bedrock", "AWS_BEARER_TOKEN_BEDROCK"),
    "anthropic": ("anthropic", "ANTHROPIC_API_KEY"),
    "azure": ("azure", "AZURE_OPENAI_API_KEY"),
    "cerebras": ("cerebras", "CEREBRAS_API_KEY"),
    "deepseek": ("deepseek", "DEEPSEEK_API_KEY"),
    "gemini": ("gemini", "GEMINI_API_KEY"),
    "google": ("gemini", "GEMINI_API_KEY"),
    "groq": ("groq", "GROQ_API_KEY"),
    "huggingface": ("huggingface", "HF_TOKEN"),
    "kimi": ("kimi", "KIMI_API_KEY"),
    "minimax": ("minimax", "MINIMAX_API_KEY"),
    "mistral": ("mistral", "MISTRAL_API_KEY"),
    "moonshot": ("moonshot", "MOONSHOT_API_KEY"),
    "openai": ("openai", "OPENAI_API_KEY"),
    "openai-responses": ("openai", "OPENAI_API_KEY"),
    "opencode": ("opencode-zen", "OPENCODE_API_KEY"),
    "openrouter": ("openrouter", "OPENROUTER_API_KEY"),
    "vercel": ("vercel", "AI_GATEWAY_API_KEY"),
    "vercel_ai_gateway": ("vercel", "AI_GATEWAY_API_KEY"),
    "xai": ("grok", "XAI_API_KEY"),
    "zai": ("zai", "ZAI_API_KEY"),
}
# Harbor means a server of Chat Completions by a base URL for these, whereas pi2's profile speaks another wire.
CHAT_AT_BASE_URL = {"deepseek", "openai", "vercel", "vercel_ai_gateway"}

HAS_NODE = (
    "command -v npm >/dev/null && node -e "
    """'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b < 20019 ? 1 : 0)'"""
)


class Pi2Options(InstalledAgentOptions):
    tarball: FilePath | None = Field(default=None, description="What `npm pack` wrote. By default, the newest one.")
    flags: str = Field(default="", description="More flags for pi2, such as '--budget 2'.")
    reasoning_effort: Annotated[
        Literal["off", "minimal", "low", "medium", "high", "xhigh", "max"] | None, Cli("--reasoning")
    ] = None


class Pi2(BaseInstalledAgent):
    capabilities = AgentCapabilities(atif=True, base_url=True, reasoning_effort=True)
    MODEL_CONNECTION = ModelConnectionSpec()
    options_model = Pi2Options
    options: Pi2Options

    @staticmethod
    @override
    def name() -> str:
        return "pi2"

    @override
    def get_version_command(self) -> str:
        return f"{PI2} --version"

    @override
    async def install(self, environment: BaseEnvironment) -> None:
        """Everything goes in one folder, so that the task's own PATH, home and Node stay as they are."""
        self._connection()  # A wrong model name is better found before the downloads.
        tarball = self._tarball()
        await self.ensure_system_dependencies(environment, ("bash",))
        await self.exec_as_root(environment, f"mkdir -p {HOME}")
        await environment.upload_file(tarball, f"{HOME}/pi2.tgz")
        get_node = ":"
        if (await environment.exec(HAS_NODE, user="root")).return_code != 0:
            # Node's own builds do not run on Alpine.
            if (await environment.exec("command -v apk", user="root")).return_code == 0:
                get_node = "apk add --no-cache nodejs npm"
            else:
                await self.ensure_system_dependencies(environment, ("curl", "ca_certificates"))
                get_node = f"export HOME={HOME} NVM_DIR= XDG_CONFIG_HOME= && {nvm_node_install_snippet()}"
        await self.exec_as_root(
            environment,
            f"""cd {HOME} && {get_node} &&
            npm install --prefix . --cache cache --ignore-scripts --no-audit --no-fund ./pi2.tgz && rm -r cache &&
            printf '#!/bin/sh\\nexec "%s" {HOME}/node_modules/pi2/apps/cli/dist/main.js "$@"\\n' \
              "$(node -p process.execPath)" >pi2 &&
            chmod +x pi2 && chmod -R a+rX . && ./pi2 --version""",
        )

    @override
    @with_prompt_template
    async def run(self, instruction: str, environment: BaseEnvironment, context: AgentContext) -> None:
        model_flags, variables = self._connection()
        flags = [*model_flags, "--mode", "yolo", "--keep-jobs", "--yes", *shlex.split(self.options.flags)]
        logs = shlex.quote(str(self.environment_logs_dir))
        own = (await self.exec_as_agent(environment, "mktemp -d /tmp/pi2.XXXXXXXX")).stdout.split()[-1]
        pi2 = f"env PI_CONFIG_HOME={own}/config PI_DATA_HOME={own}/data PI_CACHE_HOME={own}/cache {PI2}"
        # Docker's client would get variables as arguments, which any user of the host can read.
        exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
        await self._upload_text(environment, exports, f"{own}/keys")
        await self._upload_text(environment, instruction, f"{own}/instruction")
        try:
            # With 3, 4 and 5, pi2 was stuck or reached a limit. That is a result, for the verifier to judge.
            await self.exec_as_agent(
                environment,
                f""". {own}/keys && rm {own}/keys || exit
                {pi2} {shlex.join(flags)} {self.build_cli_flags()} -p - \
                  <{own}/instruction >{logs}/answer.txt 2>{logs}/pi2.txt &
                echo $! >{own}/pid; wait $!; code=$?; rm {own}/pid
                case $code in 0|3|4|5) ;; *) tail -n 5 {logs}/pi2.txt >&2; exit $code;; esac""",
            )
        finally:
            # At a timeout Harbor only stops waiting, and pi2 would go on spending and changing files.
            exported = await environment.exec(
                f"""rm -f {own}/keys
                for signal in TERM KILL; do
                  [ -e {own}/pid ] && kill -s $signal "$(cat {own}/pid)" || break
                  for _ in $(seq 100); do [ -e {own}/pid ] || break; sleep 0.1; done
                done
                for log in {own}/data/sessions/*/*.jsonl; do
                  {pi2} export "$log" --format atif -o {logs}/trajectory.json && chmod -R a+rX {logs}/trajectory.*
                done""",
                timeout_sec=120,
            )
            if exported.return_code != 0:
                self.logger.warning("pi2 has no trajectory: %s", exported.stderr or exported.stdout)

    @override
    def populate_context_post_run(self, context: AgentContext) -> None:
        path = self.logs_dir / "trajectory.json"
        if not path.exists():
            return
        totals = json.loads(path.read_bytes())["final_metrics"]
        context.n_input_tokens = totals["total_prompt_tokens"]
        context.n_cache_tokens = totals["total_cached_tokens"]
        context.n_output_tokens = totals["total_completion_tokens"]
        context.cost_usd = totals.get("total_cost_usd")
        # Harbor would add up the steps, and miss summaries and failed requests.
        context.model_usage = {
            name: ModelUsage(
                n_input_tokens=used["prompt_tokens"],
                n_cache_tokens=used["cached_tokens"],
                n_output_tokens=used["completion_tokens"],
                cost_usd=used.get("cost_usd"),
            )
            for name, used in totals["extra"]["models"].items()
        }

    def _connection(self) -> tuple[list[str], dict[str, str]]:
        """pi2's flags for the model, and the variables that it needs."""
        connection = self.model_connection
        prefix, _, rest = (self.model_name or "").partition("/")
        provider = connection.provider or prefix
        url = connection.user_supplied_base_url
        profile, key_variable = PROFILES.get(provider, (None, None))
        if url and (not profile or provider in CHAT_AT_BASE_URL):
            profile, key_variable = None, "PI_API_KEY"
        if url and provider == "azure" and not urlsplit(url).path.strip("/"):
            url = f"{url.rstrip('/')}/openai/v1"
        if not key_variable or not self.model_name:
            raise ValueError(
                f"pi2 has no provider for the model {self.model_name!r}. Use --model PROVIDER/MODEL with one of "
                f"{', '.join(PROFILES)}, or give any OpenAI-compatible server with --base-url."
            )
        model = connection.model_id if connection.provider else rest or prefix
        flags = [f"--model={model}", *(["--provider", profile] if profile else []), *([f"-e{url}"] if url else [])]
        variables = {name: value for name, value in connection.env.items() if name.startswith("AWS_")}
        if resource := connection.env.get("AZURE_RESOURCE_NAME"):
            variables["AZURE_OPENAI_RESOURCE_NAME"] = resource
        if key := connection.api_key or (profile and self._get_env(key_variable)):
            variables[key_variable] = key
        return flags, variables

    def _tarball(self) -> Path:
        root = Path(__file__).resolve().parents[2]
        found = self.options.tarball or max(root.glob("pi2-*.tgz"), key=lambda one: one.stat().st_mtime, default=None)
        if not found:
            raise ValueError(f"There is no tarball of pi2. Run `npm pack` in {root}, or give one: --ak tarball=PATH")
        return found

    async def _upload_text(self, environment: BaseEnvironment, text: str, target: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "text"
            source.write_bytes(text.encode())
            await self._upload_agent_owned_file(environment, source, target)
