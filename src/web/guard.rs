//! Keeps other web sites out. A page elsewhere can make a browser send requests here, and can point a
//! name of its own at this address, but it cannot forge the Host and Origin headers.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::reply::Refusal;

const RESPONSE_HEADERS: [(header::HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub(super) async fn check(State(bound): State<IpAddr>, request: Request, next: Next) -> Response {
    let mut response = match objection(request.headers(), request.uri().path(), bound) {
        Some(message) => Refusal::new(StatusCode::FORBIDDEN, message).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in RESPONSE_HEADERS {
        // A stored file comes with a policy of its own.
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn objection(headers: &HeaderMap, path: &str, bound: IpAddr) -> Option<&'static str> {
    let read = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or(""));
    let host = read("host").unwrap_or("");
    // Any port will do, so that a tunnel works.
    let is_ours = |authority: Authority| match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address == bound || bound.is_unspecified(),
        Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
    };
    if host.contains('@') || !host.parse().is_ok_and(is_ours) {
        return Some("this Host is not the arena's; open it as localhost, or by its IP address");
    }
    let foreign_origin = read("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
    // Images and links send no Origin, but browsers still say where they came from.
    let foreign_site =
        path != "/" && read("sec-fetch-site").is_some_and(|site| !matches!(site, "same-origin" | "none"));
    (foreign_origin || foreign_site)
        .then_some("requests from other web sites are refused; use the arena's own page")
}
