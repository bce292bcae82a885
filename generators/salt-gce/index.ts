import { yeomanGenerator } from "../yeoman.ts";

export default yeomanGenerator("salt-gce");
