// The start of the page that takes its steps from the server that it came from.
import { Explorer, currentSnapshot } from "explorer/explorer.js";

new Explorer(await currentSnapshot());
