import { yeomanGenerator } from "../yeoman.ts";

export default yeomanGenerator("boundary");
