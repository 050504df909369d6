// While a crawl runs, brings its progress and new stories into the page. Without scripts, the page reloads instead.
const EVERY_MS = 2000;

async function refresh() {
  let behind = false;
  try {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      if (!next || next.innerHTML === part.innerHTML) continue;
      if (part.querySelector(":focus-visible")) behind = true; // a reader who is there by keyboard keeps their place
      else part.replaceChildren(...next.childNodes);
    }
  } catch {
    // The server is out of reach for the moment: ask again.
  }
  if (behind || document.querySelector("progress")) setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
