// While a crawl runs, brings its progress and new stories into the page. Without scripts, the page reloads instead.
const EVERY_MS = 2000;

async function refresh() {
  try {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      // The list stays as it is while the reader is on one of its links.
      const inUse = part.id === "stories" && part.contains(document.activeElement);
      if (next && !inUse && next.innerHTML !== part.innerHTML) part.replaceChildren(...next.childNodes);
    }
  } catch {
    // The server is out of reach for the moment: ask again.
  }
  if (document.querySelector("progress")) setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
