// The build turns a spec that is imported into a string.
declare module "*.ioa" {
  const text: string;
  export default text;
}
