// Draws nothing. It tells the server this tab's key, and the room's key if a join link was opened.

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// The first half is shared by a browser's tabs, so that a new one can return to a class room.
function visitorKey() {
  try {
    const browser = (localStorage["eigendash-browser"] ??= newKey());
    return (sessionStorage["eigendash-visitor"] ??= browser + newKey());
  } catch {
    return newKey() + newKey(); // The browser forbids storage, so a reload starts a new visit.
  }
}

// Browsers never send the fragment of an address, so no proxy can log a room's key.
function takeRoomKey() {
  const key = location.hash.match(/^#join=([\w-]+)/)?.[1];
  if (key) history.replaceState(history.state, "", location.pathname + location.search);
  return key ?? "";
}

export default function ({ data, setStateValue }) {
  const report = () => {
    const room = takeRoomKey();
    if (room || !data.known) setStateValue("report", { visitor: visitorKey(), room, at: Date.now() });
  };
  report();
  // A link that is opened in this tab may change nothing but the fragment, which reloads nothing.
  globalThis.onhashchange = report;
}
