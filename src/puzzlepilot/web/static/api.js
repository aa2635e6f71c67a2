// Talking to the server. Every failure is an Error whose message is fit to show.

const token = new URLSearchParams(location.search).get("token");
const GONE = "puzzlepilot does not answer; run 'puzzlepilot ui' again and open its new address";

export async function ask(route, query = {}, signal = null) {
  return (await post(route, JSON.stringify(query), signal)).json();
}

export async function upload(content, name, game, signal) {
  return (await post("open", content, signal, { name, game })).json();
}

/** The values that a route keeps sending, until the signal ends it. */
export async function* listen(route, query, signal) {
  const response = await post(route, JSON.stringify(query), signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done) throw new Error(GONE);
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      const update = JSON.parse(line);
      if (update.error) throw new Error(update.error);
      yield update;
    }
  }
}

/** A source of abort signals: each call gives a new one, and aborts the one before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

async function post(route, body, signal, query = {}) {
  const address = `/api/${route}?${new URLSearchParams({ token, ...query })}`;
  const response = await fetch(address, { method: "POST", body, signal }).catch(() => null);
  if (response?.ok) return response;
  const failure = await response?.json().catch(() => null);
  throw new Error(failure?.error ?? GONE);
}
