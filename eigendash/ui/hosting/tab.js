// Draws nothing. It tells the server this tab's key, and the room's key if a join link was opened.
// After a reload, it also hands over the text that was being typed.
// Once for the tab, it also adds our style sheet, and mends how Streamlit keeps history and theme.

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// The first half is shared by a browser's tabs, so that a class room can remember the browser.
function visitorKey() {
  try {
    const browser = (localStorage["eigendash-browser"] ??= newKey());
    return (sessionStorage["eigendash-visitor"] ??= browser + newKey());
  } catch {
    return newKey() + newKey(); // The browser forbids storage, so a reload starts a new visit.
  }
}

// A host such as Community Cloud shows the app in a frame, and a join link then names the outer page.
function ownWindows() {
  try {
    return top.location.href && new Set([window, top]);
  } catch {
    return [window]; // The outer page is another site's, so the link names this one.
  }
}

// Browsers never send the fragment of an address, so no proxy can log a room's key.
function takeRoomKey() {
  let key = "";
  for (const { location, history } of ownWindows()) {
    const found = location.hash.match(/^#join=([\w-]+)/)?.[1];
    if (found) history.replaceState(history.state, "", location.pathname + location.search);
    key = found ?? key;
  }
  return key;
}

// A field sends its text only after a pause, which a reload may cut short.
function takeTyping() {
  try {
    const typing = JSON.parse(sessionStorage["eigendash-typing"] ?? "null");
    sessionStorage.removeItem("eigendash-typing");
    onpagehide = () => {
      const input = document.activeElement;
      const field = input.closest("[data-testid=stTextInput]")?.parentElement.className.match(/st-key-(\S+)/);
      if (field) sessionStorage["eigendash-typing"] = JSON.stringify([field[1], input.value]);
    };
    return typing;
  } catch {
    return null; // The browser forbids storage.
  }
}

// Streamlit adds an entry whenever the address changes. With one a page, Back leads to the previous page.
// It also puts a query into whichever entry is current, although around a change of page the query
// may be the last page's or the next one's. So the server names the page, and only that page gets it.
function keepOneHistoryEntryAPage(pages) {
  const pageOf = ({ pathname }) => pages.find((page) => pathname.endsWith(`/${page}`)) ?? "";
  let latest = {};
  history.pushState = history.replaceState = (state, title, address) => {
    const url = new URL(address, location);
    const page = url.searchParams.get("_page");
    url.searchParams.delete("_page");
    const isNewPage = url.pathname !== location.pathname;
    if (!isNewPage && page !== null) latest = { page, search: url.search };
    if (latest.page === pageOf(url)) [url.search, latest] = [latest.search, {}];
    else if (!isNewPage) url.search = location.search;
    if (url.href === location.href) return;
    History.prototype[isNewPage ? "pushState" : "replaceState"].call(history, state, title, url);
  };
}

// Streamlit saves the chosen theme under the path at which the tab was opened.
function saveThemeForEveryPage(pages) {
  const save = (Storage.prototype.plainSetItem ??= Storage.prototype.setItem);
  Storage.prototype.setItem = function (key, value) {
    const [, folder, version] = key.match?.(/^(stActiveTheme-.*\/)[^/]*(-v\d+)$/) ?? [];
    for (const page of folder ? ["", ...pages] : []) save.call(this, folder + page + version, value);
    save.call(this, key, value);
  };
}

function addStyle(textContent) {
  document.getElementById("ed-style")?.remove();
  document.body.append(Object.assign(document.createElement("style"), { id: "ed-style", textContent }));
}

// `data` comes only until the server knows this tab.
export default function ({ data, setStateValue }) {
  if (data) {
    addStyle(data.style);
    keepOneHistoryEntryAPage(data.pages);
    saveThemeForEveryPage(data.pages);
  }
  const report = () => {
    const room = takeRoomKey();
    if (room || data) setStateValue("report", { visitor: visitorKey(), room, typing: takeTyping(), at: Date.now() });
  };
  report();
  // A link that is opened in this tab may change nothing but the fragment, which reloads nothing.
  for (const each of ownWindows()) each.onhashchange = report;
}
