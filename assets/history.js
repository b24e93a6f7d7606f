// Makes Back go to the page before. Each page puts the project in its address, which as a step of its own would undo Back.
history.pushState = (state, title, url) => {
  const isSamePage = new URL(url, location).pathname === location.pathname;
  History.prototype[isSamePage ? "replaceState" : "pushState"].call(history, state, title, url);
};
