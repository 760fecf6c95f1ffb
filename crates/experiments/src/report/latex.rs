//! Escapes any text so that pdfLaTeX, XeLaTeX and LuaLaTeX compile it with no extra package.

/// Characters that math mode has, each followed by its spelling there.
const MATH: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota
    κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi
    ω\omega Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I} Κ\mathrm{K}
    Λ\Lambda Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma Τ\mathrm{T} Υ\Upsilon Φ\Phi Χ\mathrm{X}
    Ψ\Psi Ω\Omega ≥\geq ≤\leq ≠\neq ≈\approx ∞\infty ×\times ÷\div ±\pm −- ·\cdot √\surd →\rightarrow ←\leftarrow
    ↑\uparrow ↓\downarrow ⊕\oplus ∇\nabla ∈\in ℓ\ell ′' °^\circ ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁺^+ ⁻^-
    ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 << >> ||";
/// The Latin letters that pdfLaTeX's default font encoding lacks.
const MISSING_LETTERS: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

pub(super) fn escape(words: &str) -> String {
    let nexts = words.chars().skip(1).map(Some).chain([None]);
    // TeX would join these pairs into a dash or a quotation mark.
    let joins = |letter: char, next| next == Some(letter) && "-,‘’".contains(letter);
    let escaped = |(letter, next)| escape_character(letter) + if joins(letter, next) { r"\/" } else { "" };
    words.chars().zip(nexts).map(escaped).collect()
}

fn escape_character(c: char) -> String {
    if let Some(math) = MATH.split_whitespace().find_map(|entry| entry.strip_prefix(c)) {
        return format!("${math}$");
    }
    match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '\'' => r"\textquotesingle{}".to_owned(),
        '`' => r"\textasciigrave{}".to_owned(),
        // Of the default fonts, only this one has a straight double quote.
        '"' => r"{\ttfamily\char34}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        _ if c.is_whitespace() || c.is_control() => " ".to_owned(),
        ' '..='~' | '–' | '—' | '‘' | '’' | '“' | '”' | '…' => c.to_string(),
        'À'..='ſ' if !MISSING_LETTERS.contains(c) => c.to_string(),
        // Only the Unicode engines define `\Umathchar`. pdfLaTeX would stop at the character, so it gets the code point.
        _ => format!(r"\ifdefined\Umathchar {c}\else[U+{:04X}]\fi{{}}", u32::from(c)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn greek_becomes_math_and_what_pdflatex_lacks_becomes_a_code_point() {
        assert_eq!(super::escape("Q(λ) ε₀<é_1\n"), r"Q($\lambda$) $\varepsilon$$_0$$<$é\_1 ");
        assert_eq!(super::escape("a--b 'c'"), r"a-\/-b \textquotesingle{}c\textquotesingle{}");
        assert_eq!(super::escape("字"), r"\ifdefined\Umathchar 字\else[U+5B57]\fi{}");
    }
}
