const SVG =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#1b2747"/>' +
  '<rect x="7" y="20" width="18" height="7" rx="2" fill="#5aa9ff"/>' +
  '<path d="M16 21 19 6" stroke="#ffa94d" stroke-width="3.5" stroke-linecap="round"/></svg>';

/** The logo, as an address that loads nothing. */
export const LOGO = `data:image/svg+xml,${encodeURIComponent(SVG)}`;
