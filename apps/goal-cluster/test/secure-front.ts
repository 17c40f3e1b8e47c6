import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createSecureServer } from "node:http2";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** The development server has neither TLS nor API keys, so this stands before it and demands both. */
export async function secureFront(rig, apiKey) {
  const { cwd, sh } = rig.machine();
  await sh(`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem \
    -subj /CN=localhost -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE`);
  const ca = join(cwd, "cert.pem");
  const ignore = () => {};
  const temporal = connect(`http://${rig.address}`).on("error", ignore);
  const server = createSecureServer({ key: readFileSync(join(cwd, "key.pem")), cert: readFileSync(ca) });
  server.on("stream", (stream, headers) => {
    stream.on("error", ignore);
    if (headers.authorization !== `Bearer ${apiKey}`)
      return stream.respond({ "content-type": "application/grpc", "grpc-status": "16" }, { endStream: true });
    const onward = temporal.request({ ...headers, ":scheme": "http" }).on("error", ignore);
    let trailers;
    onward.on("trailers", (given) => {
      trailers = given;
    });
    onward.on("response", (answer) => {
      if (stream.destroyed) return;
      if ("grpc-status" in answer) return stream.respond(answer, { endStream: true });
      stream.respond(answer, { waitForTrailers: true });
      onward.pipe(stream.on("wantTrailers", () => stream.sendTrailers(trailers ?? {})));
    });
    stream.on("close", () => onward.destroy()).pipe(onward);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    temporal.destroy();
    server.close();
  });
  return { address: `127.0.0.1:${server.address().port}`, ca };
}
