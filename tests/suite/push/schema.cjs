// Checks the requests in a file against Shopify's schema, and prints each fault. Usage: node schema.cjs FOLDER FILE
const { readFileSync } = require("node:fs");
const { gunzipSync } = require("node:zlib");

const [folder, file] = process.argv.slice(2);
const graphql = require(`${folder}/node_modules/graphql`);
const { data } = JSON.parse(gunzipSync(readFileSync(`${folder}/admin.json.gz`)));
const schema = graphql.buildClientSchema(data, { assumeValid: true });
const rules = [...graphql.specifiedRules, graphql.NoDeprecatedCustomRule];

function faults({ query, variables = {} }) {
  const document = graphql.parse(query);
  const { variableDefinitions = [] } = document.definitions[0];
  const { errors = [] } = graphql.getVariableValues(schema, variableDefinitions, variables);
  const ofBulkQuery = variables.query ? faults({ query: variables.query }) : [];
  return [...graphql.validate(schema, document, rules), ...errors, ...ofBulkQuery];
}

for (const fault of JSON.parse(readFileSync(file)).flatMap(faults)) console.log(fault.message);
