// The secret travels in a header, not a cookie, which every other port of this host would receive.
const PATIENCE_MS = 45_000;

export const keepSecret = (secret) => sessionStorage.setItem("secret", secret);

/** The reply's JSON. A failure throws an Error that has the reply's `status` and other fields. */
export async function api(method, path, body) {
  const isUpload = body instanceof FormData;
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("secret")}` };
  if (body && !isUpload) headers["Content-Type"] = "application/json";
  let response, reply;
  try {
    response = await fetch(`api/${path}`, {
      method,
      headers,
      body: isUpload ? body : JSON.stringify(body),
      signal: method === "PUT" ? AbortSignal.timeout(PATIENCE_MS) : undefined,
    });
    reply = await response.json();
  } catch {
    throw new Error(
      "the server did not answer. Check that sayso label is running, then try again.",
    );
  }
  if (!response.ok) throw Object.assign(new Error(reply.error), reply, { status: response.status });
  return reply;
}
