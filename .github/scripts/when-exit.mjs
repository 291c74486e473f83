// Stands in for the `when-exit` package, with which `atomically` removes its temporary files. The original
// takes over SIGINT and SIGTERM as it loads, and those belong to the program that loaded us.
export default function whenExit(callback) {
  process.once("exit", callback);
}
