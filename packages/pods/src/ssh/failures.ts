import { PodError } from "../error.ts";
import { lastLines } from "../text.ts";
import { type SshTarget, sshLine } from "./target.ts";

/** What ssh's own complaint means for the pod `name`. */
export function sshFailure(name: string, target: SshTarget, stderr: string): PodError {
  const lines = stderr.split(/\r?\n|\r/);
  const said = lastLines(lines, 3);
  const line = sshLine(target);

  if (/REMOTE HOST IDENTIFICATION HAS CHANGED|Host key for .* has changed/.test(stderr)) {
    const [, file] = /Offending .*key in (.*):\d+/.exec(stderr) ?? [];
    const [, host = "HOST"] = /Host key for (\S+) has changed/.exec(stderr) ?? [];
    return new PodError(
      "access",
      `The host key of ${name} has changed, so nothing was sent. Either the machine was replaced, or someone is intercepting the connection. ` +
        `If you know that it was replaced, run: ssh-keygen ${file ? `-f '${file}' ` : ""}-R '${host}'`,
    );
  }
  if (/Host key verification failed/.test(stderr))
    return new PodError("access", `The host key of ${name} is not known yet. Check and accept it by running: ${line}`);
  if (/Permission denied \(|Too many authentication failures/.test(stderr))
    return new PodError(
      "access",
      `${name} refused the login. Check the user, and give the key with -i or load it with ssh-add. ssh said:${said}`,
    );
  if (/Bad (configuration option|port|owner)|Can't open user config|command-line[: ]|: line \d+: /.test(stderr))
    return new PodError("access", `ssh does not accept the options or the config for ${name}:${said}`);
  if (/ssh: (command )?not found|spawn ssh ENOENT/.test(stderr))
    return new PodError("access", "ssh is not installed here. Install OpenSSH's client, such as openssh-client.");
  return new PodError(
    "unreachable",
    `Cannot reach ${name}. Check that the machine is running, and that this works: ${line}${said}`,
  );
}
