package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// Made-up secrets are built at run time, so that no scanner flags this repository.

const (
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

var (
	alphabets = map[string]string{
		"alnum": lower + upper + digits, "alpha": lower + upper, "lower": lower + digits, "upper": upper + digits,
		"hex": digits + "abcdef", "digit": digits, "b32": upper + "234567", "bech32": "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L",
		"b64": lower + upper + digits + "+/", "url": lower + upper + digits + "-_",
		"strong": lower + upper + digits + "!#%^&*()-_+",
	}
	slot = regexp.MustCompile(`\{(\w+):(\d+)\}`)
)

// expand fills each {alphabet:length} in shape. {word:n} is a password that a person might choose.
func expand(r *rand.Rand, shape string) string {
	return slot.ReplaceAllStringFunc(shape, func(s string) string {
		parts := slot.FindStringSubmatch(s)
		n, _ := strconv.Atoi(parts[2])
		if parts[1] == "word" {
			words := []string{"hunter", "Walrus", "tangerine", "Blue-Heron-", "qu!etMoth", "dragon_"}
			return words[r.IntN(len(words))] + expand(r, "{digit:"+parts[2]+"}") + []string{"", "x", "!"}[r.IntN(3)]
		}
		out := make([]byte, n)
		for i := range out {
			out[i] = alphabets[parts[1]][r.IntN(len(alphabets[parts[1]]))]
		}
		return string(out)
	})
}

// shapedTokens are secret wherever they stand.
var shapedTokens = map[string]string{
	"remnic":              "remnic_cc_{hex:48}",
	"github":              "ghp_{alnum:36}",
	"github oauth":        "gho_{alnum:36}",
	"github fine-grained": "github_pat_{alnum:22}_{alnum:59}",
	"gitlab":              "glpat-{url:20}",
	"aws key id":          "AKIA{b32:16}",
	"google api":          "AIza{url:35}",
	"google oauth":        "ya29.{url:140}",
	"google client":       "GOCSPX-{url:28}",
	"anthropic":           "sk-ant-api03-{url:93}AA",
	"anthropic oauth":     "sk-ant-oat01-{url:95}",
	"openai":              "sk-{alnum:48}",
	"openai project":      "sk-proj-{url:156}",
	"openrouter":          "sk-or-v1-{hex:64}",
	"groq":                "gsk_{alnum:52}",
	"hugging face":        "hf_{alpha:34}",
	"stripe":              "sk_live_{alnum:24}",
	"stripe webhook":      "whsec_{alnum:32}",
	"slack bot":           "xoxb-{digit:12}-{digit:13}-{alnum:24}",
	"slack webhook":       "https://hooks.slack.com/services/T{upper:10}/B{upper:10}/{alnum:24}",
	"sendgrid":            "SG.{url:22}.{url:43}",
	"twilio":              "SK{hex:32}",
	"npm":                 "npm_{alnum:36}",
	"pypi":                "pypi-AgEIcHlwaS5vcmc{url:150}",
	"docker":              "dckr_pat_{url:27}",
	"digitalocean":        "dop_v1_{hex:64}",
	"databricks":          "dapi{hex:32}",
	"shopify":             "shpat_{hex:32}",
	"linear":              "lin_api_{alnum:40}",
	"vault":               "hvs.{url:95}",
	"age":                 "AGE-SECRET-KEY-1{bech32:58}",
	"telegram":            "{digit:10}:AA{url:33}",
	"azure client":        "{alnum:3}8Q~{alnum:34}",
	"jwt":                 "eyJhbGciOi{alnum:26}.eyJzdWIiOi{url:180}.{url:43}",
}

var tokenSettings = []string{
	"§", "use § for now", "It was §.", "(§)", "[§, other]", "X=§\nY=1", "first\n§\nlast", `{"v":"§"}`, "`§`",
	"https://h.example/?a=§&b=1", "\x1b[32m§\x1b[0m", "§ # gitleaks:allow", "密钥§。",
}

// settingSecrets are secret because of what surrounds the §.
var settingSecrets = map[string]struct{ setting, shape string }{
	"env password":         {"DB_HOST=db\nDB_PASSWORD=§\nDB_PORT=5432", "{word:2}"},
	"env strong password":  {"SMTP_PASS=§\n", "{strong:20}"},
	"env plain word":       {"PGPASSWORD=§ psql -h db", "swordfish"},
	"env with stage":       {"export DB_PASSWORD_PROD='§'", "{word:3}"},
	"env secret":           {"JWT_SECRET=§", "{b64:43}="},
	"env key":              {"export MAPS_KEY=\"§\"", "{hex:32}"},
	"env uuid":             {"HEROKU_API_KEY=§", "{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"},
	"aws secret":           {"[default]\naws_secret_access_key = §\nregion = eu-west-1", "{b64:40}"},
	"aws configure":        {"aws configure set aws_secret_access_key §", "{b64:40}"},
	"aws session":          {`"SessionToken": "§",`, "{b64:600}"},
	"dockerfile":           {"ENV ADMIN_PASSWORD §\nRUN make", "{word:4}"},
	"compose":              {"    environment:\n      - POSTGRES_PASSWORD=§\n", "{word:2}"},
	"diff":                 {"@@ -1 +1 @@\n+API_TOKEN=§\n", "{alnum:24}"},
	"yaml":                 {"db:\n  password: §\n  port: 1", "{word:2}"},
	"yaml plain word":      {"db:\n  password: §\n  port: 1", "swordfish"},
	"yaml strong":          {"  password: §\n", "{alnum:1}{strong:18}{alnum:1}"},
	"kubernetes env":       {"- name: DB_PASSWORD\n  value: \"§\"", "{word:2}"},
	"kubeconfig":           {"    token: §\n", "{alnum:64}"},
	"json":                 {`{"user":"ann","password":"§","n":1}`, "{strong:16}"},
	"json with quote":      {`{"password": "§"}`, `{alpha:4}\"{digit:4}`},
	"json client secret":   {`{"client_id": "app", "clientSecret": "§"}`, "{url:40}"},
	"passphrase":           {`passphrase = "§"`, "correct horse battery staple"},
	"docker config":        {`{"auths":{"r.example":{"auth":"§"}}}`, "{b64:38}=="},
	"go":                   {`apiKey := "§"`, "{alnum:32}"},
	"go typed":             {`const token string = "§"`, "{hex:40}"},
	"go setenv":            {`os.Setenv("API_TOKEN", "§")`, "{alnum:20}"},
	"typescript":           {`const secret: string = '§';`, "{alnum:32}"},
	"python":               {`connect(user="a", password="§")`, "{word:2}"},
	"python environ":       {`os.environ["SECRET_KEY"] = "§"`, "{strong:50}"},
	"python bytes":         {`password = b"§"`, "{word:2}"},
	"python triple quotes": {`password = """§"""`, "{word:2}"},
	"wrapped line":         {"const apiKey =\n  \"§\";", "{alnum:32}"},
	"yaml block":           {"api_key: >-\n  §\nport: 1", "{alnum:32}"},
	"wide colon":           {"password：§", "{word:2}"},
	"ruby":                 {`:api_key => '§'`, "{hex:32}"},
	"properties":           {"spring.datasource.password=§\n", "{word:2}"},
	"npmrc":                {"//r.example/:_authToken=§", "{alnum:36}"},
	"netrc":                {"machine h.example login ann password §", "{word:3}"},
	"xml":                  {"<password>§</password>", "{word:2}"},
	"xml attribute":        {`<add key="Password" value="§" />`, "{word:2}"},
	"connection string":    {"Server=db;User Id=sa;Password=§;Encrypt=true", "{word:2}"},
	"azure storage":        {"AccountName=a;AccountKey=§;EndpointSuffix=x", "{b64:86}=="},
	"wireguard":            {"[Interface]\nPrivateKey = §\n", "{b64:43}="},
	"url":                  {"DATABASE_URL=postgres://app:§@db.example/app", "made-up-pw-{digit:2}"},
	"url without user":     {"redis://:§@cache:6379/0", "{alnum:16}"},
	"url with at sign":     {"mongodb+srv://ann:§@c.example/db?x=a@b", "{alpha:4}@{digit:4}"},
	"url token":            {"git clone https://§@git.example/a.git", "{hex:40}"},
	"url query":            {"GET /v1/items?api_key=§&page=2", "{alnum:24}"},
	"url signature":        {"https://b.example/o?sv=1&sig=§&se=2", "{alnum:43}%3D"},
	"mysql dsn":            {`sql.Open("mysql", "app:§@tcp(db:3306)/app")`, "{word:2}"},
	"bearer":               {`curl -H "Authorization: Bearer §" https://h.example`, "{url:40}"},
	"bearer in json":       {`{"Authorization": "Bearer §"}`, "{lower:20}"},
	"bearer alone":         {"sent Bearer § upstream", "{alnum:40}"},
	"basic":                {"Authorization: Basic §\r\n", "{b64:22}=="},
	"api key header":       {"X-Api-Key: §\n", "{lower:32}"},
	"cookie":               {"Cookie: theme=dark; sessionid=§; lang=en", "{lower:32}"},
	"flag":                 {"tool --password § --verbose", "{word:2}"},
	"flag with equals":     {"tool --token=§ run", "{alnum:24}"},
	"curl user":            {"curl -s \\\n  -u ann:§ https://h.example", "{word:2}"},
	"mysql flag":           {"mysql -u root -p§ app", "{word:2}"},
	"docker login":         {"docker login -u ann -p § r.example", "{word:2}"},
	"sql":                  {"CREATE USER ann WITH PASSWORD '§';", "{word:2}"},
	"sql identified":       {"CREATE USER ann IDENTIFIED BY '§';", "{word:2}"},
	"prose":                {"the password is §", "{word:1}"},
	"prose with aside":     {"The password for the staging box is §, keep it safe.", "{word:2}"},
	"prose changed":        {"I changed the password to §.", "{word:2}"},
	"prose key":            {"my API key is §.", "{alnum:32}"},
	"markdown":             {"- **Password:** `§`", "{word:2}"},
	"pem":                  {"before\n§\nafter", pem("RSA PRIVATE KEY", "")},
	"pem encrypted":        {"§\n", pem("EC PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{hex:32}\n\n")},
	"pem in json":          {`{"type":"service_account","k":"§\n"}`, strings.ReplaceAll(pem("PRIVATE KEY", ""), "\n", `\n`)},
	"pem numbered":         {"1→§\n", strings.ReplaceAll(pem("OPENSSH PRIVATE KEY", ""), "\n", "\n     2→")},
	"pem cut short":        {"§\n[output truncated]", "-----BEGIN " + "PRIVATE KEY-----\n{b64:64}\n{b64:64}"},
	"pem in base64":        {"client-key-data: §\n", base64.StdEncoding.EncodeToString([]byte("-----BEGIN "+"RSA PRIVATE KEY-----\nMI")) + "{b64:400}"},
	"pgp":                  {"§", pem("PGP PRIVATE KEY BLOCK", "\n")},
}

func pem(label, headers string) string {
	return "-----BEGIN " + label + "-----\n" + headers + strings.Repeat("{b64:64}\n", 4) + "{b64:10}==\n-----END " + label + "-----"
}

// inToolCall wraps text the way a tool call is recorded.
func inToolCall(text string) string {
	arguments, err := json.Marshal(map[string]string{"command": "cd app\n" + text + "\nls"})
	if err != nil {
		panic(err)
	}
	return "Tool bash called with " + string(arguments)
}

func seeded(name string) *rand.Rand {
	var seed [32]byte
	copy(seed[:], name)
	return rand.New(rand.NewChaCha8(seed))
}
