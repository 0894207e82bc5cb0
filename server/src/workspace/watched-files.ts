/** Folders in which what a build or a server writes would set off the next run. */
export const NOT_WATCHED = /^(\..*|node_modules|venv|__pycache__|dist|build|out|target|vendor|coverage)$/;
export const CODE_FILE = /\.([cm]?[jt]sx?|py|go|rs|cs|java|kt|rb|php|swift)$/;
export const WATCHED_FILE = new RegExp(`${CODE_FILE.source}|\\.(jsonl?|toml|ya?ml)$`);
