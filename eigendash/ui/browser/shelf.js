// Draws nothing: it holds the layers of a face, which change far less often than the rest.

function build(_, data) {
  globalThis.eigendashShelf = data;
  dispatchEvent(new Event("eigendash-shelf"));
  return () => {};
}
